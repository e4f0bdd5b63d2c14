// Users' text reaches the page only as text nodes and attribute values, never as markup.
const report = JSON.parse(document.getElementById("data").textContent);
const MARKS = { PASS: "✓", SCREENED: "○", WARN: "▲", UNKNOWN: "?", INCOMPLETE: "◐", FAIL: "✕" };
const STATUSES = Object.keys(MARKS);

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const shortCamera = (camera) => camera.replace(/^observation\.images?\./, "");
const soft = (...children) => element("p", { class: "soft" }, children);
const badge = (status) => element("span", { class: `status ${status}` }, `${MARKS[status]} ${status}`);
const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));
const ruleName = ({ rule, variant }) => (variant && variant !== rule ? `${rule} (${variant})` : rule);

function duration(hours) {
  if (hours >= 1) return `${hours.toFixed(1)} h`;
  return hours * 60 >= 1 ? `${(hours * 60).toFixed(1)} min` : `${Math.round(hours * 3600)} s`;
}

function chooser(label, options, chosen, onchange) {
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, items);
}

function grid(headings, rows, attributes = {}) {
  const head = element("thead", {}, element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text))));
  return element("div", { class: "scroll" }, element("table", attributes, head, element("tbody", {}, rows)));
}
