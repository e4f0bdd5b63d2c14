// Lines differ by their dashes too, so that no chart needs colour.
const DASHES = ["none", "5 3", "1 3", "8 3 1 3"];
const stroke = (place) => ({ class: `line line-${place % 4}`, "stroke-dasharray": DASHES[place % 4] });
const canvasOf = (viewBox, ...children) => shape("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" }, children);
const swatch = (attributes) => shape("svg", { class: "swatch", viewBox: "0 0 18 8", "aria-hidden": "true" }, shape("path", { d: "M0 4H18", ...attributes }));

// A null breaks the line.
function pathOf(xs, ys) {
  return ys.map((y, place) => (y == null ? "" : `${ys[place - 1] == null ? "M" : "L"}${xs[place]} ${y.toFixed(1)}${ys[place - 1] == null ? "h0" : ""}`)).join("");
}

// One lane of an episode's page. `fault` is shaded.
function plotLane(plot, [start, end], fault) {
  const scaled = plot.is_root ? (value) => Math.sqrt(Math.max(value, 0)) : (value) => value;
  const [low, high] = [scaled(plot.low), scaled(plot.high)];
  const height = (value) => (high > low ? clamp(94 - (88 * (scaled(value) - low)) / (high - low), 0, 100) : 50);
  const lines = plot.lines.map((line) => ({ ...line, rows: line.rows ?? line.values.map((_, place) => start + place), readout: element("output") }));
  const node = element("div", { class: "lane plot", role: "img", "aria-label": plot.title },
    element("div", { class: "label" },
      element("strong", {}, plot.title.split(/(?=\[)/).map((part) => [part, element("wbr")])),
      lines.map((line, place) => element("div", {}, swatch(stroke(place)), line.name !== plot.title && line.name, " ", line.readout)),
      plot.limits.map(({ name, value }) => element("div", {}, swatch({ class: "limit" }), `${figure(value)}: ${name}`)),
      plot.outliers > 0 && element("div", {}, `${number(plot.outliers)} off the scale`)),
    element("div", { class: "track" },
      canvasOf(`${start} 0 ${end - start} 100`,
        fault && (fault[0] > start || fault[1] < end) && shape("rect", { class: "fault", x: fault[0], width: fault[1] - fault[0], y: -1, height: 102 }),
        plot.limits.map(({ value }) => shape("path", { class: "limit", d: `M${start} ${height(value)}H${end}` })),
        lines.map((line, place) => shape("path", {
          ...stroke(place), d: pathOf(line.rows.map((at) => at + 0.5), line.values.map((value) => (value == null ? null : height(value)))),
        }))),
      element("span", { class: "high-end" }, figure(plot.high)), element("span", { class: "low-end" }, figure(plot.low))));
  node.readAt = (at) => {
    for (const { rows, values, readout } of lines) readout.value = values[rows.indexOf(at)] ?? "";
  };
  return node;
}

function chart(title, note, drawing, ends) {
  return element("figure", { class: "chart" },
    element("figcaption", {}, element("strong", {}, title), soft(note)),
    element("div", { class: "track" }, drawing),
    element("div", { class: "axis soft" }, ends.map((end) => element("span", {}, figure(end)))));
}

function histogramChart({ metric, basis, width, counts, threshold }) {
  const height = (count) => (100 * Math.log1p(count)) / Math.log1p(Math.max(...counts));
  const bins = Math.max(counts.length, Math.ceil(threshold / width) + 1);
  return chart(metric, `dashed: ${figure(threshold)}, ${basis}`, canvasOf(`0 0 ${bins} 100`,
    counts.map((count, bin) => shape("rect", { class: "bar", x: bin + 0.05, width: 0.9, y: 100 - height(count), height: height(count) })),
    shape("path", { class: "limit", d: `M${threshold / width} 0V100` })), [0, bins * width]);
}

function sweepChart({ setting, fault, points, recommended, current }) {
  const scores = ["f1", "precision", "recall"];
  const [values, xs] = [points.map((point) => point.value), points.map((_, place) => place + 0.5)];
  const note = [`now ${current}; upright: recommended ${recommended}. `, scores.map((name, place) => [swatch(stroke(place)), `${name} `])];
  return chart(`${setting} on ${fault}`, note, canvasOf(`0 -4 ${points.length} 108`,
    scores.map((name, place) => shape("path", { ...stroke(place), d: pathOf(xs, points.map((point) => 100 - 100 * point[name])) })),
    shape("path", { class: "limit", d: `M${values.indexOf(recommended) + 0.5} -4V104` })), [values[0], values.at(-1)]);
}
