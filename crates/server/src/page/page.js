"use strict";
const EXAMPLE = `Ilse Marr had run the boatyard in Oslo for twenty years when Northgale Bank called in its loan. \
She read the letter twice, and then she walked down to the quay to find Bram Holt.

"I can sell the kayaks," said Bram. He had built every one of them himself.

"You will not," said Ilse. "I will talk to the bank."

The next morning she put on her best coat and took the early ferry. Bram watched her go, and he went back to his workshop.`;
// The server tells the other formats by a file's content.
const FORMATS = new Map(Object.entries({
  md: "markdown", markdown: "markdown", html: "html", htm: "html", srt: "srt", csv: "csv", tsv: "tsv", docx: "docx",
}));
// The report is a page by itself, whose heading names its file, and which gets the drops over it.
const REPORT_ADDITIONS = `<style>.book > h2 { display: none; } main { padding-bottom: 3.5rem; }</style>
<script>(${acceptFiles})((drag) => parent.postMessage(drag, "*"))<\/script>`;

const byId = (id) => document.getElementById(id);
const element = (name, properties) => Object.assign(document.createElement(name), properties);
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
const tabs = [...document.querySelectorAll("[role=tab]")];
// The file that Resolve sends, until something is typed.
let file = null;
let underWay = null;

function say(message, className = "") {
  Object.assign(byId("status"), { textContent: message, className });
}

async function request(signal) {
  const token = byId("token").value.trim();
  if (/[^!-~]/.test(token)) throw new Error("the token is wrong");
  const from = file ? FORMATS.get(file.name.split(".").at(-1).toLowerCase()) : "text";
  const response = await fetch(from ? `?from=${from}` : "?", {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: file ?? byId("text").value,
    signal,
  }).catch(() => {
    throw new Error(file ? "the file cannot be read, or the server does not answer" : "the server does not answer");
  });
  if (response.status === 401) {
    byId("token").hidden = false;
    byId("token").focus();
    throw new Error(token ? "the token is wrong" : "this server needs its token");
  }
  // A proxy's errors are not JSON.
  const answer = await response.json().catch(() => ({ error: `the server answered with status ${response.status}` }));
  if (answer.error) throw new Error(answer.error.replace(/^body(:\d+)?: /, (_, line) => (line ? `line ${line.slice(1)}: ` : "")));
  return answer;
}

async function resolve() {
  if (!file && !byId("text").value.trim()) {
    byId("text").focus();
    return say("Paste a text first, or open a file.");
  }
  underWay?.abort();
  const [{ signal }, name] = [(underWay = new AbortController()), file ? `${file.name}: ` : ""];
  byId("cancel").hidden = false;
  say(`${name}Resolving…`);
  try {
    const answer = await request(signal);
    show(answer);
    say(name + counted(answer.sentences, "sentence"));
  } catch ({ message }) {
    if (signal.aborted) return;
    byId("results").hidden = true;
    say(`${name}${message[0].toUpperCase()}${message.slice(1)}.`, "error");
  }
  byId("cancel").hidden = true;
}

function show({ report, entities, cast, text, edits }) {
  // In a sandbox the report has no origin, and so no way to the token.
  const srcdoc = report.replace("<summary>Cast ", "<summary>Entities ") + REPORT_ADDITIONS;
  byId("entities").replaceChildren(element("iframe", { title: "Entities", sandbox: "allow-scripts", srcdoc }));
  showCast(cast);
  showRewritten(text, edits);
  [entities, cast.length, edits.length].forEach((count, at) => (tabs[at].lastChild.textContent = count));
  byId("results").hidden = false;
}

function showCast(cast) {
  const [note, table] = byId("cast").children;
  note.textContent = cast.length ? "The people and organisations, the most mentioned first." : "No people or organisations.";
  table.hidden = !cast.length;
  table.tBodies[0].replaceChildren();
  for (const { name, type, pronouns, mentions, quotations, aliases } of cast) {
    const others = aliases.filter((alias) => alias !== name).join(", ");
    const cells = [name, type, pronouns, mentions, quotations, others];
    table.tBodies[0].insertRow().append(...cells.map((cell) => element("td", { textContent: cell ?? "" })));
  }
}

function showRewritten(text, edits) {
  // Offsets count code points, and JavaScript's strings do not.
  const [points, prose] = [Array.from(text), new DocumentFragment()];
  let done = 0;
  for (const edit of edits) {
    const mark = element("mark", { textContent: edit.replacement, title: `Score ${edit.score}` });
    mark.dataset.old = edit.text;
    prose.append(points.slice(done, edit.start).join(""), mark);
    done = edit.end;
  }
  prose.append(points.slice(done).join(""));
  byId("prose").replaceChildren(prose);
  byId("copy").textContent = "Copy";
  byId("rewritten").querySelector(".note").textContent =
    `${counted(edits.length, "replacement")}. A pronoun stays where the model is unsure.`;
}

function choose(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

function use(newFile, text = "") {
  [file, byId("text").value] = [newFile, text];
  resolve();
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  resolve();
};
byId("text").oninput = () => (file = null);
byId("text").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) resolve();
};
byId("cancel").onclick = () => {
  underWay.abort();
  byId("cancel").hidden = true;
  say("Cancelled.");
};
byId("example").onclick = () => use(null, EXAMPLE);
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  if (target.files.length) use(target.files[0]);
  // So that the same file can be opened again.
  target.value = "";
};
// Browsers have a clipboard only for loopback and HTTPS.
byId("copy").hidden = !navigator.clipboard;
byId("copy").onclick = async ({ target }) => {
  await navigator.clipboard.writeText(byId("prose").textContent);
  target.textContent = "Copied";
};
tabs.forEach((tab, at) => {
  tab.onclick = tab.onfocus = () => choose(tab);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step) tabs.at((at + step) % tabs.length).focus();
  };
});
choose(tabs[0]);

/** Dragged words are left to the browser, which puts them in the text area. */
function acceptFiles(take) {
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      take({ kind, files: [...event.dataTransfer.files] });
    });
  }
}

function dragged({ kind, files }) {
  document.body.classList.toggle("dropping", kind === "dragover");
  if (kind !== "drop" || !files.length) return;
  if (files.length > 1) return say("Drop one file at a time.", "error");
  use(files[0]);
}

acceptFiles(dragged);
addEventListener("message", ({ source, data }) => {
  if (source && source === document.querySelector("iframe")?.contentWindow) dragged(data);
});
