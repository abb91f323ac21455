"use strict";
// Every line of IR and ISA knows its row in the source pane; that row is all that the panes share.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const LINE_HEIGHT = 18;

let litRow = -1;
let isHeld = false;

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function groupByRow(items) {
  const groups = new Map();
  for (const item of items) groups.get(item.row)?.push(item) ?? groups.set(item.row, [item]);
  return groups;
}

// A list that creates only the lines in view, so that its length costs nothing.
class Pane {
  constructor(id) {
    this.box = byId(id);
    this.sheet = this.box.appendChild(element("div"));
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("mousemove", (event) => isHeld || light(this.rowUnder(event), this));
    this.box.addEventListener("click", (event) => hold(this.rowUnder(event), this));
    new ResizeObserver(() => this.draw()).observe(this.box);
    this.show([], null);
  }

  // `rows` has the source row of each line, and `describe` gives a line's text, margins and classes.
  show(rows, describe) {
    Object.assign(this, { rows, describe });
    this.draw();
  }

  rowUnder(event) {
    return this.rows[event.target.closest(".row")?.dataset.line] ?? -1;
  }

  draw() {
    const first = Math.max(0, Math.min(Math.floor(this.box.scrollTop / LINE_HEIGHT) - 5, this.rows.length - 1));
    const end = Math.min(this.rows.length, first + Math.ceil(this.box.clientHeight / LINE_HEIGHT) + 10);
    const nodes = [];
    for (let line = first; line < end; ++line) {
      const { text, margins = [], classes = "" } = this.describe(line);
      const node = element("div", "", `row ${classes}`);
      node.dataset.line = line;
      node.append(...margins, text);
      nodes.push(node);
    }
    this.sheet.style.paddingTop = `${first * LINE_HEIGHT}px`;
    this.sheet.style.height = `${this.rows.length * LINE_HEIGHT}px`;
    this.sheet.replaceChildren(...nodes);
    this.markLit();
  }

  markLit() {
    for (const node of this.sheet.children)
      node.classList.toggle("lit", litRow >= 0 && this.rows[node.dataset.line] === litRow);
  }

  revealLit() {
    const top = Math.ceil(this.box.scrollTop / LINE_HEIGHT);
    const inView = this.rows.slice(top, top + Math.floor(this.box.clientHeight / LINE_HEIGHT));
    const line = this.rows.indexOf(litRow);
    if (litRow < 0 || line < 0 || inView.includes(litRow)) return;
    this.box.scrollTop = line * LINE_HEIGHT - this.box.clientHeight / 3;
    this.draw();
  }
}

const panes = { source: new Pane("source"), ir: new Pane("ir"), isa: new Pane("isa") };
const isa = data.isa ?? { lines: [], rows: [] };
const decisions = groupByRow(data.decisions);
const warnings = groupByRow(data.warnings);
const instructions = groupByRow(isa.rows.map((row, line) => ({ row, text: data.texts[isa.lines[line]] })));
const runsIn16Bits = (text) => /^\s*v_(pk_|(?!cvt_|pack_)\w*_[fiub]16\b)/.test(text);

function placeOf(row) {
  const heading = data.headings.findLast((first) => first <= row);
  return { file: data.source[heading], line: row - heading };
}

function light(row, origin) {
  if (row === litRow) return;
  litRow = row;
  for (const pane of Object.values(panes)) {
    if (pane !== origin) pane.revealLit();
    pane.markLit();
  }
  if (row >= 0) showDetails(row);
  drawPressure();
}

function hold(row, origin) {
  isHeld = row >= 0 && !(isHeld && row === litRow);
  light(row, origin);
}

function showDetails(row) {
  const { file, line } = placeOf(row);
  const own = instructions.get(row) ?? [];
  const cost = `${own.length} instruction${own.length === 1 ? "" : "s"}, ${own.filter(({ text }) => runsIn16Bits(text)).length} in 16 bits`;
  const items = [element("b", `${file}:${line}${data.isa ? `: ${cost}` : ""}`)];
  for (const { text } of warnings.get(row) ?? []) items.push(element("div", `warning: ${text}`, "vgprs"));

  const reasons = groupByRow((decisions.get(row) ?? []).map((decision) => ({ ...decision, row: decision.lowered + decision.why })));
  for (const same of reasons.values()) {
    const { lowered, why, cause } = same[0];
    const item = element("div");
    const operations = [...new Set(same.map(({ what }) => what))].join(", ");
    item.append(element("span", lowered ? "mediump" : "32-bit", `key ${lowered ? "half" : "full"}`), ` ${operations}: ${why} `);
    if (cause >= 0 && cause !== row)
      item.appendChild(element("button", `line ${placeOf(cause).line}`)).addEventListener("click", () => hold(cause));
    items.push(item);
  }
  byId("details").replaceChildren(...items);
}

function precisionClass(row) {
  const made = decisions.get(row);
  if (!made) return "";
  return made.every(({ lowered }) => lowered) ? "half" : made.some(({ lowered }) => lowered) ? "mixed" : "full";
}

function showSource() {
  panes.source.show([...data.source.keys()], (row) => {
    const { line } = placeOf(row);
    return {
      text: data.source[row],
      margins: [element("span", instructions.get(row)?.length ?? "", "cost"), element("span", line || "")],
      classes: `${line ? precisionClass(row) : "heading"} ${warnings.has(row) ? "warned" : ""}`,
    };
  });
}

function showStep(index) {
  const step = data.steps[index];
  if (!step) return;
  byId("step").selectedIndex = index;
  byId("earlier").disabled = index === 0;
  byId("later").disabled = index === data.steps.length - 1;
  const earlier = new Set((data.steps[index - 1] ?? step).lines);
  panes.ir.show(step.rows, (line) => ({
    text: ` ${data.texts[step.lines[line]]}`,
    classes: earlier.has(step.lines[line]) ? "" : "changed",
  }));
  panes.ir.revealLit();
}

function showIsa() {
  if (!data.isa) return panes.isa.show([-1], () => ({ text: ` No ISA: ${data.noIsa}` }));
  panes.isa.show(isa.rows, (line) => {
    const text = data.texts[isa.lines[line]];
    return { text, margins: [element("span", data.vgprs[line] ?? "")], classes: runsIn16Bits(text) ? "half" : "" };
  });
}

const peakOf = (counts = []) => counts.reduce((most, count) => Math.max(most, count), 0);

function drawPressure() {
  if (!data.isa) return;
  const canvas = byId("pressure");
  const width = (canvas.width = canvas.clientWidth * devicePixelRatio);
  const height = (canvas.height = canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d");
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  const step = width / data.vgprs.length;
  const top = Math.max(peakOf(data.vgprs), peakOf(data.sgprs)) + 1;

  pen.fillStyle = colour("lit");
  isa.rows.forEach((row, line) => row >= 0 && row === litRow && pen.fillRect(line * step, 0, Math.max(step, 1), height));
  pen.lineWidth = 1.5 * devicePixelRatio;
  for (const kind of ["sgprs", "vgprs"]) {
    pen.beginPath();
    for (let x = 0; x < width; ++x) {
      const first = Math.floor(x / step);
      pen.lineTo(x, height * (1 - peakOf(data[kind].slice(first, Math.max(first + 1, (x + 1) / step))) / top) - 1);
    }
    pen.strokeStyle = colour(kind);
    pen.stroke();
  }
}

function showStatistics() {
  let whole;
  for (const { name, value, part } of data.statistics) {
    const label = name.replaceAll("_", " ");
    if (part) whole.title += `${label}: ${value}\n`;
    if (part && name !== "percent_16bit") continue;
    const figure = byId("statistics").appendChild(element("span", `${label} `));
    figure.append(element("b", value));
    if (!part) whole = figure;
  }
  for (const kind of data.isa ? ["vgprs", "sgprs"] : [])
    byId(`peak-${kind}`).textContent = `at most ${peakOf(data[kind])} ${kind.slice(0, 4).toUpperCase()}s`;
}

function connectControls() {
  const move = (by) => showStep(byId("step").selectedIndex + by);
  byId("step").append(...data.steps.map(({ name }) => element("option", name)));
  byId("step").addEventListener("change", () => move(0));
  byId("earlier").addEventListener("click", () => move(-1));
  byId("later").addEventListener("click", () => move(1));
  const plot = byId("pressure");
  const rowInPlot = (event) => isa.rows[Math.floor((event.offsetX / plot.clientWidth) * (data.vgprs?.length ?? 0))] ?? -1;
  plot.addEventListener("mousemove", (event) => isHeld || light(rowInPlot(event)));
  plot.addEventListener("click", (event) => hold(rowInPlot(event)));
  new ResizeObserver(drawPressure).observe(plot);
  document.addEventListener("keydown", ({ key }) => {
    if (key === "[" || key === "]") move(key === "[" ? -1 : 1);
    if (key === "Escape") hold(-1);
  });
}

document.title = byId("title").textContent = data.source[0];
connectControls();
showStatistics();
showSource();
showIsa();
showStep(data.shownStep);
