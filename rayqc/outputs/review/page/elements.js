// Users' text reaches the page only as text nodes and attribute values, never as markup.
const MARKS = { PASS: "✓", SCREENED: "○", WARN: "▲", UNKNOWN: "?", INCOMPLETE: "◐", FAIL: "✕" };
const STATUSES = Object.keys(MARKS);

function element(tag, attributes = {}, ...children) {
  return assemble(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return assemble(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function assemble(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// A control that is drawn again keeps the keyboard's focus.
function fill(node, ...children) {
  const name = (control) => control.ariaLabel ?? control.textContent;
  const focused = node.contains(document.activeElement) && name(document.activeElement);
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  if (focused) [...node.querySelectorAll("a, button, input, select")].find((control) => name(control) === focused)?.focus();
  return node;
}

const number = (value) => value.toLocaleString("en");
const figure = (value) => String(Number(value.toPrecision(4)));
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const shortCamera = (camera) => camera.replace(/^observation\.images?\./, "");
const ruleName = ({ rule, variant }) => (variant && variant !== rule ? `${rule} (${variant})` : rule);

const soft = (...children) => element("p", { class: "soft" }, children);
const row = (...children) => element("div", { class: "row" }, children);
const badge = (status) => element("span", { class: `status ${status}` }, `${MARKS[status]} ${status}`);
const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));
const button = (text, onclick, attributes = {}) => element("button", { onclick, ...attributes }, text);
const section = (title, ...children) => element("section", {}, element("h2", {}, title), children);

function duration(seconds) {
  if (seconds >= 3600) return `${(seconds / 3600).toFixed(1)} h`;
  return seconds >= 60 ? `${(seconds / 60).toFixed(1)} min` : `${Math.round(seconds)} s`;
}

function chooser(label, options, chosen, onchange) {
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, items);
}

// On a narrow screen each row becomes a card, in which a cell shows its column's name.
function grid(headings, rows, attributes = {}) {
  const cells = (contents) => contents.map((content, place) => element("td", { "data-name": headings[place].textContent ?? headings[place] }, content));
  return element("table", attributes,
    element("thead", {}, element("tr", {}, headings.map((heading) => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, rows.map((contents) => element("tr", {}, cells(contents)))));
}

function warn(text) {
  fill(document.getElementById("alert"), text).hidden = !text;
}
