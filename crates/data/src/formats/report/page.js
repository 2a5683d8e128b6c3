"use strict";
const indexes = new WeakMap();
let lit = [];
let pointed = null;

// An entity's elements in one document, which is indexed when it is first needed.
function elementsOf(article, entity) {
  if (!indexes.has(article)) {
    const index = new Map();
    for (const element of article.querySelectorAll("[data-entity]")) {
      const id = element.dataset.entity;
      if (!index.has(id)) index.set(id, []);
      index.get(id).push(element);
    }
    indexes.set(article, index);
  }
  return indexes.get(article).get(entity) ?? [];
}

const entityAt = (target) => target?.closest?.("[data-entity]") ?? null;
const ownElements = (element) => elementsOf(element.closest("article"), element.dataset.entity);
const mentionsOf = (element) => ownElements(element).filter((other) => other.matches("span[tabindex]"));

function show() {
  const element = pointed ?? entityAt(document.activeElement);
  for (const old of lit) old.classList.remove("lit");
  lit = element
    ? [...ownElements(element), ...elementsOf(element.closest("article"), element.dataset.other)]
    : [];
  for (const other of lit) other.classList.add("lit");
  document.getElementById("status").textContent = lit[0]?.textContent ?? "";
}

function goTo(mention) {
  pointed = null;
  mention?.focus();
}

// Not mouseover, which also fires when the keys scroll the page under a resting pointer.
addEventListener("mousemove", (event) => {
  const element = entityAt(event.target);
  if (element === pointed) return;
  pointed = element;
  show();
});
addEventListener("focusin", () => {
  pointed = null;
  show();
});
addEventListener("focusout", () => setTimeout(show));
addEventListener("click", (event) => {
  const element = entityAt(event.target);
  if (element?.matches("button")) goTo(mentionsOf(element)[0]);
  if (element?.matches("[data-continued]")) {
    const own = ownElements(element);
    own.slice(0, own.indexOf(element)).findLast((other) => other.matches("span[tabindex]"))
      ?.focus({ preventScroll: true });
  }
});
addEventListener("keydown", (event) => {
  const element = entityAt(event.target);
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!element || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") {
    pointed = null;
    element.blur();
  } else if (step) {
    const mentions = mentionsOf(element);
    goTo(mentions.at((mentions.indexOf(element) + step) % mentions.length));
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
