
// A novel has thousands of entities, so the cast shows more of them only when it is asked to.
const PAGE = 100;
// As in the style sheet: the cast stands beside the text, and otherwise folds away above it.
const wide = matchMedia("(min-width: 56rem)");

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const shownRows = (cast) => [...cast.querySelectorAll(".rows > button:not([hidden])")];

function filter(cast, limit = PAGE) {
  const words = folded(cast.querySelector("input").value).split(/\s+/).filter(Boolean);
  const type = cast.querySelector("select")?.value;
  const matches = (row) => {
    if (type && row.dataset.type !== type) return false;
    if (!words.length) return true;
    const names = folded([...row.querySelectorAll("b, i")].map((name) => name.textContent).join(" "));
    return words.every((word) => names.includes(word));
  };
  let found = 0;
  for (const row of cast.querySelectorAll("[data-entity]")) {
    row.hidden = !(matches(row) && ++found <= limit);
    // The list is one stop for the Tab key, and the arrows go through it.
    row.tabIndex = found === 1 ? 0 : -1;
  }
  cast.querySelector("summary small").textContent = found;
  cast.querySelector(".more")?.remove();
  if (found > limit) {
    const more = Object.assign(document.createElement("button"), { className: "more", tabIndex: -1 });
    more.textContent = `Show more (${found - limit})`;
    more.onclick = () => {
      filter(cast, limit + PAGE);
      shownRows(cast)[limit].focus();
    };
    cast.querySelector(".rows").append(more);
  }
}

function unfold() {
  for (const cast of document.querySelectorAll(".cast")) cast.open = wide.matches;
}

// That of the first document that is still in view.
function search() {
  const isInView = (book) => book.getBoundingClientRect().bottom > innerHeight / 4;
  const cast = [...document.querySelectorAll(".book")].find(isInView)?.querySelector(".cast");
  if (!cast) return false;
  cast.open = true;
  cast.querySelector("input").focus();
  cast.querySelector("input").select();
  return true;
}

addEventListener("DOMContentLoaded", () => {
  for (const cast of document.querySelectorAll(".cast")) filter(cast);
  unfold();
});
wide.addEventListener("change", unfold);
addEventListener("input", ({ target }) => {
  const cast = target.closest(".cast");
  filter(cast);
  cast.querySelector(".rows").scrollTop = 0;
});
// Before the page goes to the mention, which the open list would cover.
addEventListener("click", ({ target }) => {
  if (target.closest(".cast [data-entity]") && !wide.matches) target.closest(".cast").open = false;
}, { capture: true });
addEventListener("keydown", (event) => {
  const { key, target } = event;
  const [cast, isTyping] = [target.closest(".cast"), target.matches("input")];
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("select")) return;
  const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (cast && direction) {
    const stops = [cast.querySelector("input"), ...shownRows(cast)];
    stops[stops.indexOf(target) + direction]?.focus();
  } else if (isTyping && key === "Enter") {
    shownRows(cast)[0]?.click();
  } else if (isTyping && key === "Escape" && !target.value) {
    target.blur();
    cast.open = wide.matches;
  } else if (isTyping || key !== "/" || !search()) {
    return;
  }
  event.preventDefault();
});
