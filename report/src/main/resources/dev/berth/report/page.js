"use strict";
const ROWS_PER_CLICK = 200;
const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll("article")];
const sections = [...document.querySelectorAll("section")];
const tables = [...document.querySelectorAll(".rows")].map(takeOver);

/** Without this script, a table's later rows are in a fold of their own. With it, a button shows them. */
function takeOver(holder) {
  const body = holder.querySelector("tbody");
  const rows = [...holder.querySelectorAll("tbody tr")];
  const more = Object.assign(document.createElement("button"), { type: "button", className: "more" });
  const table = { section: holder.closest("section"), body, rows, more, first: body.rows.length, found: rows };
  holder.querySelector(".rest")?.remove();
  holder.append(more);
  more.addEventListener("click", () => {
    const next = table.found[body.rows.length];
    showRows(table, body.rows.length + ROWS_PER_CLICK);
    // The button has moved far down or is gone, so the reader goes on from the first new row.
    next.tabIndex = -1;
    next.focus();
  });
  return table;
}

function showRows({ body, found, more }, count) {
  body.replaceChildren(...found.slice(0, count));
  more.hidden = found.length <= count;
  more.textContent = `Show more (${found.length - count} left)`;
}

function wordsOf(element) {
  const parts = [];
  for (const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT); walker.nextNode(); ) parts.push(walker.currentNode.data);
  return parts.join(" ").toLowerCase();
}

const texts = new Map();
function textsOf(element) {
  if (!texts.has(element)) texts.set(element, { all: wordsOf(element), name: wordsOf(element.querySelector(".name, th")) });
  return texts.get(element);
}

/** Those that hold all the words. First come those that a word names, and then those that mention it whole. */
function search(elements, words) {
  if (words.length === 0) return elements;
  const wholes = words.map((word) => new RegExp(`(?<![\\w.-])${word.replace(/\W/g, "\\$&")}(?![\\w-]|\\.\\w)`));
  const found = elements.filter((element) => words.every((word) => textsOf(element).all.includes(word)));
  for (const element of found) {
    const { all, name } = textsOf(element);
    scores.set(element, wholes.reduce((sum, whole) => sum + whole.test(name) + whole.test(all), 0));
  }
  return bestFirst(found);
}

const scores = new Map();
function bestFirst(elements) {
  return elements.toSorted((one, other) => (scores.get(other) ?? 0) - (scores.get(one) ?? 0));
}

/** A section stands where its best match puts it. */
function rank(section, found) {
  section.hidden = found.length === 0;
  scores.set(section, scores.get(found[0]));
}

function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function applyFilter() {
  const typed = byId("filter").value.trim();
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const status = byId("status").value;
  scores.clear();
  const found = search(cards, words).filter((card) => status === "" || card.dataset.status === status);
  if (cards.length > 0) {
    const holder = document.querySelector(".cards");
    holder.replaceChildren(...found);
    rank(holder.closest("section"), found);
    if (found.length === 1) expand(found, true);
  }
  let rows = 0;
  for (const table of tables) {
    // A row has no status.
    table.found = status === "" ? search(table.rows, words) : [];
    rank(table.section, table.found);
    showRows(table, table.first);
    rows += table.found.length;
  }
  document.querySelector("main").append(...bestFirst(sections));
  const isFiltered = typed !== "" || status !== "";
  const parts = [];
  if (found.length > 0) parts.push(`${found.length} of ${count(cards.length, "finding")}`);
  if (rows > 0) parts.push(count(rows, "row"));
  const result = parts.length > 0 ? `Found ${parts.join(" and ")}.` : `Nothing ${status && status + " "}matches “${typed}”.`;
  byId("shown").textContent = isFiltered ? result : "";
  byId("clear").hidden = !isFiltered;
  document.body.classList.toggle("filtered", isFiltered);
}

function filterFromTop() {
  applyFilter();
  scrollTo(0, 0);
}

function clearFilter() {
  byId("filter").value = byId("status").value = "";
  applyFilter();
}

function expand(chosen, open) {
  for (const card of chosen) card.firstElementChild.open = open;
}

/** The filter takes what it does not find out of the page, so links are looked up here. */
const targets = new Map([...document.querySelectorAll("main [id]")].reverse().map((target) => [new URL("#" + target.id, location.href).hash, target]));

function showLinked() {
  const target = targets.get(location.hash);
  if (!target) return;
  if (!target.isConnected || target.closest("[hidden]")) clearFilter();
  const card = target.closest("article");
  if (card) expand([card], true);
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  (card ?? target).scrollIntoView();
}

async function copy(button) {
  const command = button.previousElementSibling;
  try {
    // Without the last line break, so that pasting does not run it.
    await navigator.clipboard.writeText(command.textContent.replace(/\n$/, ""));
    button.textContent = "Copied";
  } catch {
    // A page served over plain HTTP, or in a frame, has no clipboard.
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
}

function showDark(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  byId("dark").setAttribute("aria-pressed", dark);
}

for (const status of new Set(cards.map((card) => card.dataset.status))) byId("status").add(new Option(status));
for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => copy(button));
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}
byId("filter").addEventListener("input", filterFromTop);
byId("status").addEventListener("change", filterFromTop);
byId("clear").addEventListener("click", () => {
  clearFilter();
  byId("filter").focus();
});
byId("expand").addEventListener("click", () => {
  const open = byId("expand").textContent === "Expand all";
  expand(cards, open);
  byId("expand").textContent = open ? "Collapse all" : "Expand all";
});
// Unlike hashchange, this also comes when the link is the one that is already in the address bar.
addEventListener("popstate", showLinked);
addEventListener("load", showLinked);
addEventListener("beforeprint", () => expand(cards, true));
byId("dark").addEventListener("click", () => showDark(byId("dark").getAttribute("aria-pressed") !== "true"));
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("filter")) {
    event.preventDefault();
    byId("filter").focus();
  }
});

showDark(matchMedia("(prefers-color-scheme: dark)").matches);
byId("controls").hidden = false;
byId("status").hidden = byId("expand").hidden = cards.length < 2;
applyFilter();
