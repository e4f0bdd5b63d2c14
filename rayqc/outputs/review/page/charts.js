// Lines differ by their dashes, so that no chart needs colour.
const STROKES = [{ color: "#1f5fbf" }, { color: "#b35c00", dash: "dot" }, { color: "#566273", dash: "dash" }];
const GRID = { gridcolor: "#eceff4", zeroline: false, automargin: true };

// Plotly reads a few HTML tags in its labels.
const label = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const drawings = new WeakMap();

// A chart is drawn when it scrolls into view, which keeps a large report quick to open.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    Plotly.newPlot(target, ...drawings.get(target), { displayModeBar: false, responsive: true });
  }
}, { rootMargin: "600px" });

function chart(title, traces, layout) {
  const node = element("div", { class: "chart", role: "img", "aria-label": title });
  drawings.set(node, [traces, {
    margin: { l: 44, r: 10, t: 10, b: 34 },
    font: { family: "system-ui, sans-serif", size: 12, color: "#566273" },
    showlegend: traces.length > 1,
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    ...layout,
    xaxis: { ...GRID, ...layout.xaxis },
    yaxis: { ...GRID, ...layout.yaxis },
  }]);
  watcher.observe(node);
  return element("figure", {}, element("figcaption", { class: "soft" }, title), node);
}

function lines(x, named) {
  return Object.entries(named).map(([name, y], place) => (
    { x, y, name: label(name), mode: "lines", line: { width: 2, ...STROKES[place % STROKES.length] } }
  ));
}

function ruler(axis, value) {
  const across = axis === "x" ? "y" : "x";
  return {
    type: "line", line: { color: "#1b2430", width: 1.5, dash: "dash" },
    [`${axis}0`]: value, [`${axis}1`]: value, [`${across}ref`]: "paper", [`${across}0`]: 0, [`${across}1`]: 1,
  };
}

const thresholdNote = ({ setting, threshold }) => (setting ? `; dashed: ${setting} = ${threshold}` : "");

function curveChart({ curve, start_s, end_s }) {
  const shapes = curve.setting ? [ruler("y", curve.threshold)] : [];
  if (start_s != null) {
    shapes.push({
      type: "rect", layer: "below", x0: start_s, x1: end_s, yref: "paper", y0: 0, y1: 1,
      fillcolor: "#b3261e1f", line: { width: 1, color: "#b3261e66" },
    });
  }
  const title = `${Object.keys(curve.lines).join(" and ")}${start_s == null ? "" : "; shaded: the finding"}`;
  return chart(title + thresholdNote(curve), lines(curve.times, curve.lines), { shapes, xaxis: { ticksuffix: " s" } });
}

function histogramChart(histogram) {
  const { metric, setting, width, counts, threshold } = histogram;
  const bars = { type: "bar", x: counts.map((_, bin) => (bin + 0.5) * width), y: counts, marker: { color: "#5b8bd4" } };
  return chart(`${metric}\ndashed: ${setting} = ${threshold}`, [bars], {
    shapes: [ruler("x", threshold)], bargap: 0.08, yaxis: { type: "log", dtick: 1, range: [-0.3, Math.log10(Math.max(...counts)) + 0.2], title: { text: "frames" } },
  });
}

function sweepChart({ setting, fault, points, recommended, current }) {
  const column = (name) => points.map((point) => point[name]);
  const traces = lines(column("value").map(String), { F1: column("f1"), precision: column("precision"), recall: column("recall") });
  return chart(`${setting} on ${fault}\nnow ${current}; dashed: recommended ${recommended}`, traces, {
    shapes: [ruler("x", column("value").indexOf(recommended))], xaxis: { type: "category" }, yaxis: { range: [-0.05, 1.05] },
  });
}
