"use strict";
const MENTION = "span[tabindex]";
const indexes = new WeakMap();
let lit = [];
// The element under the pointer shows its entity for a moment, and the chosen one until it is let go.
let pointed = null;
let chosen = null;

const byId = (id) => document.getElementById(id);
const entityAt = (target) => target?.closest?.("[data-entity]") ?? null;
const idOf = (element) => element.dataset.entity ?? element.dataset.by;

// An entity's elements in one document, which is indexed when it is first needed.
function elementsOf(article, entity) {
  if (!indexes.has(article)) {
    const index = new Map();
    for (const element of article.querySelectorAll("[data-entity], [data-by]")) {
      const id = idOf(element);
      if (!index.has(id)) index.set(id, []);
      index.get(id).push(element);
    }
    indexes.set(article, index);
  }
  return indexes.get(article).get(entity) ?? [];
}

const ownElements = (element) => elementsOf(element.closest("article"), idOf(element));
const mentionsOf = (element) => ownElements(element).filter((other) => other.matches(MENTION));
// How far through its document an element's passage starts, from 0 to 1.
const placeOf = (element) => element.closest("p")?.dataset.word / element.closest("article").dataset.words;

function show() {
  const element = pointed ?? chosen;
  const now = element
    ? [...ownElements(element), ...elementsOf(element.closest("article"), element.dataset.other)]
    : [];
  if (now[0] !== lit[0] || now.at(-1) !== lit.at(-1)) {
    for (const old of lit) old.classList.remove("lit");
    lit = now;
    for (const other of lit) other.classList.add("lit");
  }
  byId("bar").hidden = !element;
  byId("help").hidden = Boolean(element);
  if (element) describe(element);
}

// The bar at the foot says who is lit, and where.
function describe(element) {
  const [row] = ownElements(element);
  const mentions = mentionsOf(element);
  const number = mentions.indexOf(element) + 1;
  const [name, count] = byId("status").children;
  name.textContent = row.querySelector("b").textContent;
  count.textContent = number ? `${number} of ${mentions.length}` : `×${mentions.length}`;
  const [strip, bars, place] = [byId("strip"), row.querySelector("svg"), placeOf(element)];
  strip.replaceChildren(bars?.cloneNode(true) ?? "");
  strip.className = row.classList[0];
  strip.style.setProperty("--place", Number.isNaN(place) ? "-100%" : `${100 * place}%`);
}

function choose(element) {
  chosen?.classList.remove("chosen");
  element?.classList.add("chosen");
  [pointed, chosen] = [null, element];
  show();
}

function release() {
  if (document.activeElement.matches("[data-entity], footer button")) document.activeElement.blur();
  choose(null);
}

// A button of the bar keeps the focus, so that it can be pressed again.
function goTo(mention) {
  if (!mention) return;
  if (!document.activeElement.closest("footer")) mention.focus({ preventScroll: true });
  choose(mention);
  const { top, bottom } = mention.getBoundingClientRect();
  const margin = innerHeight / 6;
  if (top < margin || bottom > innerHeight - margin) mention.scrollIntoView({ block: "center" });
}

// It goes round at the ends. From a row of the list or a quotation, it goes to the mention beside it.
function step(direction) {
  if (!chosen) return;
  const own = ownElements(chosen);
  const at = own.indexOf(chosen);
  const others = [...own.slice(at + 1), ...own.slice(0, at + 1)].filter((one) => one.matches(MENTION));
  if (direction < 0 && others.at(-1) === chosen) others.unshift(others.pop());
  goTo(others.at(direction < 0 ? -1 : 0));
}

function goToPlace(place) {
  const distance = (mention) => Math.abs(placeOf(mention) - place);
  goTo(mentionsOf(chosen).reduce((best, one) => (best && distance(best) <= distance(one) ? best : one), null));
}

// Not mouseover, which also fires when the keys scroll the page under a resting pointer.
addEventListener("mousemove", (event) => {
  const element = entityAt(event.target);
  if (element === pointed) return;
  pointed = element;
  show();
});
addEventListener("focusin", ({ target }) => {
  if (target.matches?.("[data-entity]")) choose(target);
});
addEventListener("click", ({ target, clientX }) => {
  const element = entityAt(target);
  const action = { previous: () => step(-1), next: () => step(1), release }[target.id];
  if (action) {
    action();
  } else if (target.closest("#strip svg") && chosen) {
    const { left, width } = byId("strip").getBoundingClientRect();
    goToPlace((clientX - left) / width);
  } else if (element?.matches("button")) {
    goTo(mentionsOf(element)[0]);
  } else if (element?.matches("[data-continued]")) {
    const own = ownElements(element);
    own.slice(0, own.indexOf(element)).findLast((other) => other.matches(MENTION))?.focus({ preventScroll: true });
  } else if (!element && target.closest("p") && getSelection().isCollapsed) {
    choose(target.closest("[data-by]"));
  }
});
addEventListener("keydown", (event) => {
  const direction = { ArrowRight: 1, n: 1, ArrowLeft: -1, p: -1 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  if (event.key === "Escape") {
    release();
  } else if (direction && chosen) {
    step(direction);
    event.preventDefault();
  }
});

// A table's row leads to the document that it names.
addEventListener("DOMContentLoaded", () => {
  const headings = new Map();
  document.querySelectorAll("article > h2").forEach((heading, number) => {
    heading.id = `document-${number + 1}`;
    headings.set(heading.textContent, heading.id);
  });
  for (const cell of document.querySelectorAll("td:first-child")) {
    if (!headings.has(cell.textContent)) continue;
    const link = document.createElement("a");
    link.href = `#${headings.get(cell.textContent)}`;
    link.textContent = cell.textContent;
    cell.replaceChildren(link);
  }
});
