// Search, sorting, filters and result details. Every page is readable without this script.
"use strict";

const ASSETS_URL = new URL(".", document.currentScript.src);
const SITE_URL = new URL(".", document.querySelector("header > a").href);
const NAVIGATION = { Tasks: "tasks.html", Benchmarks: "datasets.html", Models: "models.html", Papers: "papers.html" };
const MATCHES_PER_STEP = 20;
const ROWS_PER_STEP = 100;
const collator = new Intl.Collator("en", { numeric: true });

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function createButton(label, className, onclick) {
  return createElement("button", { type: "button", className, onclick }, label);
}

// Data comes as scripts, because a file:// page cannot fetch JSON.
function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(createElement("script", { src, onload, onerror }));
  });
}

// Lower-case words without accents. A trailing plus belongs to its word, as in HumanEval+.
function splitWords(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+\+*/gu) ?? [];
}

// Without separators, so that "swebench" finds "SWE-bench".
function normalizeKey(text) {
  return splitWords(text).join("");
}

function formatCount(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

// Search. The order among benchmarks is that of store/search.py.

async function loadSearchIndex() {
  // Pages do not change with the index, so its version comes from a file that is never cached.
  await loadScript(new URL(`search-version.js?t=${Date.now()}`, ASSETS_URL));
  await loadScript(new URL(`../${window.sotaSearchIndexUrl}`, ASSETS_URL));
  const index = window.sotaSearchIndex;
  const benchmarks = index.benchmarks.map(([name, task, aliases, stem, resultCount]) => {
    const keys = [name, ...aliases].map(normalizeKey);
    const taskKey = normalizeKey(task);
    return { name, task, stem, resultCount, keys, taskKey, text: `${keys}|${taskKey}`, boards: [] };
  });
  const boards = index.boards.map(([position, split, metric, stem, leader, score]) => {
    const benchmark = benchmarks[position];
    const keys = [split, metric].map(normalizeKey);
    const name = `${benchmark.name}${split && ` (${split})`}: ${metric}`;
    const outcome = leader ? `led by ${leader} (${score})` : "unranked";
    const board = { name, stem, outcome, keys, text: `${keys}` };
    benchmark.boards.push(board);
    return board;
  });
  const methods = index.methods.map(([name, target, count, ...aliases]) => {
    const board = boards[target];
    const path = board ? `${board.stem}.html?${new URLSearchParams({ q: name })}` : `${target}.html`;
    const note = `Method · ${board ? board.name : formatCount(count, "benchmark")}`;
    return { name, path, note, keys: [name, ...aliases].map(normalizeKey) };
  });
  const others = index.others.map(([name, stem, count, kind]) => {
    const note = `${kind} · ${formatCount(count, "benchmark")}`;
    return { name, path: `${stem}.html`, note, keys: [normalizeKey(name)] };
  });
  return { benchmarks, methods, subjects: [...others, ...methods] };
}

function parseQuery(text) {
  const words = splitWords(text).slice(0, 20);
  const phrases = words.flatMap((_, start) =>
    words.slice(start).map((_, length) => words.slice(start, start + length + 1).join("")),
  );
  return { words, key: words.join(""), phrases: new Set(phrases) };
}

// Higher is better: 4 when the query has a whole name, 3 is the task, 2 starts a name, 1 is within one.
function getNameTier(keys, query, isNamed, taskKey) {
  if (isNamed) return 4;
  if (taskKey === query.key) return 3;
  if (keys.some((key) => key.startsWith(query.key))) return 2;
  return keys.some((key) => query.words.every((word) => key.includes(word))) ? 1 : 0;
}

function scoreBenchmark(benchmark, board, query) {
  const getCoverage = (key) => (query.phrases.has(key) ? key.length : 0);
  const nameCoverage = Math.max(...benchmark.keys.map(getCoverage));
  const details = [benchmark.taskKey, ...(board?.keys ?? [])];
  const wholeWords = new Set(splitWords(`${(board ?? benchmark).name} ${benchmark.task}`));
  return [
    getNameTier(benchmark.keys, query, nameCoverage > 0, benchmark.taskKey),
    nameCoverage,
    details.reduce((sum, key) => sum + getCoverage(key), 0),
    query.words.filter((word) => wholeWords.has(word)).length,
  ];
}

function compareMatches(first, second) {
  const index = first.score.findIndex((value, index) => value !== second.score[index]);
  return index < 0 ? 0 : second.score[index] - first.score[index];
}

// The benchmark's page, unless some words name a split or metric; then its other matching boards.
function matchBenchmark(benchmark, query) {
  const remaining = query.words.filter((word) => !benchmark.text.includes(word));
  const matches = benchmark.boards
    .filter((board) => remaining.every((word) => board.text.includes(word)))
    .map((board) => ({
      name: board.name,
      path: `${board.stem}.html`,
      note: [benchmark.task, board.outcome].filter(Boolean).join(" · "),
      score: scoreBenchmark(benchmark, board, query),
    }));
  if (!remaining.length) {
    const size = formatCount(benchmark.resultCount, "result");
    const note = ["Benchmark", benchmark.task, size, benchmark.boards[0].outcome].filter(Boolean).join(" · ");
    const score = scoreBenchmark(benchmark, null, query);
    matches.unshift({ name: benchmark.name, path: `${benchmark.stem}.html`, note, score });
  }
  return matches.sort(compareMatches);
}

// The words of `query` outside the run that spells `key`.
function getWordsOutside(key, { words }) {
  for (const start of words.keys()) {
    const end = words.findIndex((_, index) => words.slice(start, index + 1).join("") === key);
    if (end >= 0) return words.toSpliced(start, end + 1 - start);
  }
  return words;
}

// The first of `words` must start a word of the name, so that "map" does not find "Heatmap".
function hasMethodWords({ name, keys }, words) {
  return words.every((word) => keys[0].includes(word)) && splitWords(name).some((word) => word.startsWith(words[0]));
}

// For "llama mmlu": the benchmarks that the query names, filtered by its other words if a method has them.
function matchNamedBenchmarks(index, query) {
  const matches = index.benchmarks.flatMap(({ name, task, keys, stem }) => {
    const [key] = keys.filter((key) => query.phrases.has(key)).sort((first, second) => second.length - first.length);
    if (!key) return [];
    const words = getWordsOutside(key, query);
    const isMethod = index.methods.some((method) => hasMethodWords(method, words));
    const q = words.join(" ");
    const path = `${stem}.html${isMethod ? `?${new URLSearchParams({ q })}` : ""}`;
    const note = ["Benchmark", task, isMethod && `methods named "${q}"`].filter(Boolean).join(" · ");
    return [{ name, path, note, score: [Number(isMethod), key.length] }];
  });
  return matches.sort(compareMatches);
}

// The index is in order of importance, which the stable sort keeps among equal scores.
function findMatches(index, text) {
  const query = parseQuery(text);
  if (!query.key) return [];
  const byBenchmark = index.benchmarks.map((benchmark) => matchBenchmark(benchmark, query));
  const subjects = index.subjects.flatMap((subject) => {
    const tier = getNameTier(subject.keys, query, subject.keys.includes(query.key));
    return tier ? [{ ...subject, score: [tier, 0, 0, Number(subject.keys[0] === query.key)] }] : [];
  });
  const best = [...byBenchmark.flatMap((matches) => matches.slice(0, 1)), ...subjects];
  const rest = byBenchmark.flatMap((matches) => matches.slice(1));
  const matches = [...best.sort(compareMatches), ...rest.sort(compareMatches)];
  return matches.length ? matches : matchNamedBenchmarks(index, query);
}

function renderMatch({ name, note, path }) {
  const link = createElement("a", { href: new URL(path, SITE_URL) }, name, createElement("small", {}, note));
  return createElement("li", {}, link);
}

function addSearchBox(parent) {
  const label = "Search benchmarks, models, papers";
  const input = createElement("input", { type: "search", ariaLabel: label, placeholder: label, autocomplete: "off" });
  const status = createElement("p", { role: "status" });
  const list = createElement("ul");
  const moreButton = createButton("More matches", "button more", () => {
    const firstNewIndex = list.children.length;
    showMatches(firstNewIndex * 5);
    list.children[firstNewIndex].firstChild.focus();
  });
  const panel = createElement("div", { className: "matches", hidden: true }, status, list, moreButton);
  const box = createElement("div", { className: "search", role: "search" }, input, panel);
  let indexPromise;
  let matchedText = null;
  let matches = [];

  function showMatches(limit) {
    list.replaceChildren(...matches.slice(0, limit).map(renderMatch));
    moreButton.hidden = matches.length <= limit;
  }

  async function updateMatches() {
    const index = await (indexPromise ??= loadSearchIndex()).catch(() => (indexPromise = null));
    panel.hidden = !input.value.trim();
    // Keystrokes queue up while the index loads. Rendering for each would drop the focused link.
    if (index && matchedText === input.value) return;
    matchedText = index && input.value;
    matches = index ? findMatches(index, input.value) : [];
    status.textContent = index ? formatCount(matches.length, "match", "matches") : "The search index could not be loaded.";
    showMatches(MATCHES_PER_STEP);
  }

  input.addEventListener("focus", updateMatches);
  input.addEventListener("input", updateMatches);
  box.addEventListener("keydown", (event) => {
    const focusable = [input, ...list.querySelectorAll("a"), moreButton];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      focusable[focusable.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === input) {
      updateMatches().then(() => list.querySelector("a")?.click());
    } else if (event.key === "Escape") {
      input.value = "";
      input.focus();
      panel.hidden = true;
    }
  });
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => {
      if (!box.contains(event.target)) panel.hidden = true;
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    input.focus();
  });
  parent.append(box);
}

// Tables. The filters and the sort order live in the URL's query.

const IS_BOARD = Boolean(document.querySelector("#scope"));
const MAGNITUDES = { k: 1e3, M: 1e6, B: 1e9, T: 1e12 };
const SIZE_LIMITS = ["100M", "1B", "3B", "10B", "35B", "80B"];

function getCellText(cell) {
  const texts = [...cell.childNodes].filter((node) => !["SMALL", "SUP", "MARK", "SPAN"].includes(node.nodeName));
  return texts.map((node) => node.textContent).join("").trim();
}

function parseNumber(text) {
  const match = /^[≈$]?(-?[\d.]+(?:e[+-]?\d+)?)([kMBT]?)$/.exec(text);
  return match ? Number(match[1]) * (MAGNITUDES[match[2]] ?? 1) : NaN;
}

function sortRows(rows, columnIndex, isAscending) {
  const keyed = rows.map((row) => {
    const text = getCellText(row.cells[columnIndex]).replace(/^–$/, "");
    return { row, text, number: parseNumber(text) };
  });
  keyed.sort((first, second) => {
    if (!first.text || !second.text) return !first.text - !second.text; // blanks last either way
    const difference = first.number - second.number;
    return (isAscending ? 1 : -1) * (Number.isNaN(difference) ? collator.compare(first.text, second.text) : difference);
  });
  return keyed.map(({ row }) => row);
}

// A leading apostrophe keeps a spreadsheet from running text as a formula.
function formatCsvCell(text) {
  const safeText = /^\s*[=+\-@＝＋－＠]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /[,"\r\n]/.test(safeText) ? `"${safeText.replaceAll('"', '""')}"` : safeText;
}

function getCsvText(cell) {
  const paragraphs = [...cell.querySelectorAll("p")].map((paragraph) => paragraph.textContent.trim());
  const urls = [...cell.querySelectorAll("td > a:not(.score)")].map((link) => link.href);
  return paragraphs.join("; ") || urls.join(" ") || getCellText(cell);
}

function downloadCsv(headers, rows) {
  const lines = [
    headers.map((header) => header.textContent.replace(/\s+/g, " ").trim()),
    ...rows.map((row) => [...row.cells].map(getCsvText)),
  ];
  if (rows.some((row) => row.querySelector(".sources"))) {
    lines[0].push("Source");
    rows.forEach((row, index) => lines[index + 1].push(row.querySelector(".sources").textContent));
  }
  const text = lines.map((cells) => `${cells.map(formatCsvCell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  createElement("a", { href, download: `${splitWords(document.querySelector("h1").textContent).join("-")}.csv` }).click();
}

// Each filter lists its options from the rows, and says whether a row passes a chosen value.
function defineFilters(headers) {
  const getTextOf = (title) => {
    const index = headers.findIndex((header) => !header.dataset.best && header.textContent.trim() === title);
    return (row) => (index < 0 ? "" : getCellText(row.cells[index]));
  };
  const defineChoice = (name, label, anyLabel, getValue, getLabel = getValue) => ({
    name,
    label,
    anyLabel,
    listOptions: (rows) => [...new Map(rows.filter(getValue).map((row) => [getValue(row), getLabel(row)]))],
    accepts: (row, value) => getValue(row) === value,
  });
  const getSize = getTextOf("Size");
  return [
    defineChoice("group", "protocol group", "All groups", (row) => row.dataset.group, getTextOf("Group")),
    defineChoice("provenance", "provenance", "Any provenance", getTextOf("Provenance")),
    {
      name: "size",
      label: "size",
      anyLabel: "Any size",
      listOptions: (rows) => (rows.some(getSize) ? SIZE_LIMITS.map((limit) => [limit, `Up to ${limit}`]) : []),
      accepts: (row, limit) => parseNumber(getSize(row)) <= parseNumber(limit),
    },
    defineChoice("weights", "weights", "Open or closed", (row) => row.dataset.weights, (row) => `${row.dataset.weights} weights`),
  ];
}

function showResultDetails(row) {
  const shared = document.querySelector("#shared");
  const getPairs = (list) => [...(list?.querySelectorAll("dt") ?? [])].map((term) => [term.textContent, term.nextElementSibling]);
  const pattern = getPairs(shared).find(([label]) => label === "Cell")?.[1].textContent ?? "…";
  const lists = [...row.querySelectorAll("details > p")].map((paragraph) => {
    const [, cell, resultId] = /^(.*) · (\S+)\s*$/s.exec(paragraph.textContent) ?? [];
    const own = paragraph.nextElementSibling?.tagName === "DL" ? paragraph.nextElementSibling : null;
    const pairs = [
      ["Result ID", createElement("dd", {}, resultId)],
      ["Cell", createElement("dd", {}, pattern.replace("…", () => cell))],
      ...[...getPairs(own), ...getPairs(shared)].filter(([label]) => label !== "Cell"),
    ];
    return createElement("dl", {}, ...pairs.flatMap(([label, value]) => [createElement("dt", {}, label), value.cloneNode(true)]));
  });
  const dialog = createElement(
    "dialog",
    { onclose: () => dialog.remove(), closedBy: "any" },
    createButton("Close", "", () => dialog.close()),
    createElement("h3", {}, getCellText(row.querySelector("th"))),
    ...lists,
    row.querySelector("details > div")?.cloneNode(true) ?? "",
  );
  document.body.append(dialog);
  dialog.showModal();
}

// Adds a board's Details button, and links a benchmark's scores to their boards.
function enhanceRow(row, scoreLinks) {
  if (row.classList.contains("enhanced")) return row;
  row.classList.add("enhanced");
  const name = getCellText(row.querySelector("th"));
  const onclick = (event) => {
    event.preventDefault();
    showResultDetails(row);
  };
  const summary = createElement("summary", { ariaLabel: `Details of ${name}`, onclick }, "Details");
  const lastCell = row.lastElementChild;
  if (IS_BOARD && !lastCell.children.length) {
    lastCell.append(createElement("details", {}, createElement("p", {}, ...lastCell.childNodes)));
  }
  row.querySelector("details:not(:has(summary))")?.prepend(summary);
  for (const [columnIndex, url] of scoreLinks) {
    const cell = row.cells[columnIndex];
    const href = `${url}?${new URLSearchParams({ q: name })}`;
    if (cell.firstChild) cell.prepend(createElement("a", { href, className: "score" }, cell.firstChild));
  }
  return row;
}

function getScoreLinks(headers) {
  const boardLinks = IS_BOARD ? [] : [...document.querySelectorAll(".metrics a")];
  const scoreHeaders = headers.filter((header) => header.dataset.best);
  return boardLinks.map((link, index) => [scoreHeaders[index].cellIndex, link.href]);
}

async function loadAllRows(table) {
  await loadScript(table.dataset.rows);
  return [...createElement("template", { innerHTML: window.sotaRows }).content.children];
}

async function enhanceTable(table) {
  const headers = [...table.tHead.rows[0].cells];
  const sortKeys = headers.map((header) => splitWords(header.textContent).join("-") || `${header.cellIndex}`);
  const [body] = table.tBodies;
  const pageRows = [...body.rows];
  const pager = document.querySelector(".pager");
  const scoreLinks = getScoreLinks(headers);
  const query = new URLSearchParams(location.search);
  const filters = defineFilters(headers);
  const status = createElement("span", { role: "status" });
  const toolbar = createElement("div", { className: "filters" });
  const moreButton = createButton("Show more", "button more", () => renderRows(body.rows.length + 5 * ROWS_PER_STEP));
  const allRows = table.dataset.rows ? await loadAllRows(table).catch(() => null) : null;
  const isPartial = !allRows && Boolean(pager || table.dataset.rows);
  const rows = allRows ?? pageRows;
  const nameKeys = new Map();
  let selectedRows = rows;

  function matchesName(row, words) {
    if (!nameKeys.has(row)) nameKeys.set(row, normalizeKey(getCellText(row.querySelector("th"))));
    return words.every((word) => nameKeys.get(row).includes(word));
  }

  function selectRows() {
    const words = splitWords(query.get("q") ?? "");
    const active = filters.filter(({ name }) => query.get(name));
    const passing = rows.filter(
      (row) => (!words.length || matchesName(row, words)) && active.every(({ name, accepts }) => accepts(row, query.get(name))),
    );
    const sortIndex = sortKeys.indexOf(query.get("sort"));
    const order = query.get("order") === "descending" ? "descending" : "ascending";
    headers.forEach((header, index) => (header.ariaSort = index === sortIndex ? order : null));
    selectedRows = sortIndex < 0 ? passing : sortRows(passing, sortIndex, order === "ascending");
    return Boolean(words.length || active.length || sortIndex >= 0);
  }

  // With a group chosen, the rank column shows ranks within that group.
  function updateRanks() {
    if (!rows[0]?.dataset.group) return;
    const isGrouped = Boolean(query.get("group"));
    headers[0].firstChild.textContent = isGrouped ? "Rank in group" : "Rank";
    for (const row of rows) {
      row.dataset.rank ??= row.cells[0].textContent;
      row.cells[0].textContent = isGrouped ? row.dataset.groupRank : row.dataset.rank;
      row.classList.toggle("best", row.cells[0].textContent === "1");
    }
  }

  function renderRows(limit = ROWS_PER_STEP) {
    updateRanks();
    const isActive = selectRows();
    // A later page keeps its own rows until a filter or an order is chosen.
    const isPaged = isPartial || (!isActive && Boolean(pager?.querySelector("[rel=prev]")));
    const shown = isPaged && !isActive ? pageRows : selectedRows.slice(0, limit);
    body.replaceChildren(...shown.map((row) => enhanceRow(row, scoreLinks)));
    moreButton.hidden = isPaged || selectedRows.length <= limit;
    if (pager) pager.hidden = !isPaged;
    const count = isActive ? `${selectedRows.length} of ${rows.length}` : "";
    status.textContent = isPartial ? `${count} Sorting and filters cover this page only.`.trim() : count;
  }

  function setQuery(values) {
    for (const [name, value] of Object.entries(values)) {
      if (value) query.set(name, value);
      else query.delete(name);
    }
    history.replaceState(null, "", `${location.pathname}${query.size ? `?${query}` : ""}${location.hash}`);
    renderRows();
  }

  const noun = headers[pageRows[0]?.querySelector("th").cellIndex ?? 0].textContent.trim().toLowerCase();
  const nameLabel = `Filter by ${noun}`;
  const nameInput = createElement("input", { type: "search", ariaLabel: nameLabel, placeholder: nameLabel, autocomplete: "off" });
  nameInput.value = query.get("q") ?? "";
  nameInput.oninput = () => setQuery({ q: nameInput.value });
  toolbar.append(nameInput);
  for (const { name, label, anyLabel, listOptions } of filters) {
    const options = new Map(listOptions(rows));
    const chosen = query.get(name);
    if (chosen && !options.has(chosen)) options.set(chosen, chosen);
    if (!options.size) continue;
    const choices = [["", anyLabel], ...options].map(([value, text]) => new Option(text, value, false, value === chosen));
    const select = createElement("select", { ariaLabel: `Filter by ${label}`, autocomplete: "off" }, ...choices);
    select.oninput = () => setQuery({ [name]: select.value });
    toolbar.append(select);
  }
  toolbar.append(status, createButton("Download CSV", "button", () => downloadCsv(headers, selectedRows)));

  for (const header of headers.filter((header) => !("unsorted" in header.dataset))) {
    const firstOrder = header.dataset.order ?? (header.dataset.best === "higher" ? "descending" : "ascending");
    const button = createButton("", "", () => {
      const order = { ascending: "descending", descending: "ascending" }[header.ariaSort] ?? firstOrder;
      setQuery({ sort: sortKeys[header.cellIndex], order });
    });
    button.append(...header.childNodes);
    header.append(button);
  }
  table.parentElement.before(toolbar);
  table.parentElement.after(moreButton);
  renderRows();
  if (query.has("q")) toolbar.scrollIntoView({ block: "center" });
}

function enhancePage() {
  document.querySelector("main").id = "main";
  document.body.prepend(createElement("a", { className: "skip", href: "#main" }, "Skip to content"));
  document.head.append(createElement("link", { rel: "icon", href: new URL("icon.svg", ASSETS_URL) }));
  if (!document.querySelector("header nav")) {
    const links = Object.entries(NAVIGATION).map(([label, path]) => createElement("a", { href: new URL(path, SITE_URL) }, label));
    document.querySelector("header").append(createElement("nav", {}, ...links));
  }
  addSearchBox(document.querySelector(".hero") ?? document.querySelector("header"));
  const markdownLink = document.querySelector('link[type="text/markdown"]');
  if (markdownLink) document.querySelector("footer").append(createElement("a", { href: markdownLink.href }, "This page in Markdown"));
  const table = document.querySelector("#results");
  if (table) enhanceTable(table);
}

enhancePage();
