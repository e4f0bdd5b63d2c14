function answer({ summary, episodes }) {
  const present = STATUSES.filter((status) => summary.statuses[status]);
  const [status, loads] = { true: ["PASS", "Yes"], false: ["FAIL", "No"], null: ["UNKNOWN", "Not checked"] }[summary.is_loadable];
  return element("div", { class: "cards" },
    element("div", { class: "card" }, soft("Usable for training"),
      element("div", { class: "big" }, `${duration(summary.usable_hours)} of ${duration(summary.total_hours)}`),
      soft(`${number(summary.statuses.PASS + summary.statuses.SCREENED + summary.statuses.WARN)} of ${counted(episodes.length, "episode")} are PASS${summary.statuses.SCREENED ? ", SCREENED" : ""} or WARN.`)),
    element("div", { class: "card" }, soft("Statuses"),
      element("div", { class: "shares", "aria-hidden": "true" }, present.map((one) => element("span", { class: one, style: `flex:${summary.statuses[one]}` }))),
      element("div", { class: "row" }, present.map((one) => element("span", {}, badge(one), ` ${number(summary.statuses[one])}`)))),
    element("div", { class: "card" }, soft("Does it load?"),
      element("div", { class: `big ${status}` }, `${MARKS[status]} ${loads}`), soft(summary.loader_note)));
}

function causes(dataset, table) {
  const rows = dataset.causes.map(({ cause, count, episodes }) => element("tr", {},
    element("td", { class: `tight status ${cause.severity}` }, cause.severity),
    element("td", { class: "tight" },
      count ? element("button", { class: "link", onclick: () => table.filter(cause.rule) }, ruleName(cause)) : element("strong", {}, ruleName(cause)),
      soft(cause.cameras.length > 2 ? counted(cause.cameras.length, "camera") : cause.cameras.map(shortCamera).join(", "))),
    element("td", { class: "tight" }, count ? counted(count, "episode") : "dataset", soft(episodes)),
    element("td", {}, cause.example, soft(withCode(cause.remedy)),
      cause.corrections.map((text) => element("pre", {}, text)))));
  const skipped = dataset.summary.not_checked.map(({ reason, rules, episodes }) => element("li", {},
    `In ${counted(episodes, "episode")}, ${reason}: `, element("span", { class: "soft" }, rules.join(", "))));
  return element("section", {},
    element("h2", {}, "Causes"),
    rows.length ? grid(["Severity", "Cause", "Found in", "For example, and what to do"], rows) : element("p", {}, "No fault was found."),
    element("h3", {}, "Not checked"),
    skipped.length ? element("ul", {}, skipped) : element("p", {}, "Nothing: every rule saw every episode."));
}

function chartSection(title, note, byCamera, draw) {
  const cameras = Object.keys(byCamera);
  if (!cameras.length) return null;
  const charts = element("div", { class: "charts" });
  const show = (camera) => fill(charts, byCamera[camera].map(draw));
  show(cameras[0]);
  return element("section", {},
    element("div", { class: "row" }, element("h2", { class: "grow" }, title),
      chooser(`Camera for ${title}`, cameras.map((camera) => [camera, shortCamera(camera)]), cameras[0], show)),
    soft(note), charts);
}

function showDataset(dataset) {
  const { summary, calibration } = dataset;
  const table = episodeTable(dataset);
  const sample = dataset.is_sampled ? "A sample of evenly spaced episodes." : "Every frame.";
  document.title = `${summary.dataset} · rayqc report`;
  fill(document.getElementById("dataset"),
    element("h1", {}, summary.dataset), soft(summary.source),
    answer(dataset), causes(dataset, table), table.node,
    chartSection("Measurements", `${sample} A rule also weighs duration, motion and the camera's norm, so a frame past a line need not be a fault.`, dataset.histograms, histogramChart),
    calibration && chartSection("Calibration", `Scored against ${calibration.method}.`, Object.groupBy(calibration.sweeps, (sweep) => sweep.camera), sweepChart));
}

for (const dataset of report.datasets) {
  dataset.episodes = dataset.episodes.map(([index, status, advice, decision, reasons, duration, task]) => (
    { index, status, advice, decision, reasons, duration, task: dataset.tasks[task] ?? "" }
  ));
}
const names = report.datasets.map(({ summary }, place) => [place, `${summary.dataset} · ${duration(summary.usable_hours)} usable`]);
fill(document.getElementById("top"),
  element("strong", {}, "rayqc"),
  names.length > 1 && chooser("Dataset", names, 0, (place) => showDataset(report.datasets[place])),
  element("span", {}, `version ${report.version}`));
if (names.length) showDataset(report.datasets[0]);
else fill(document.getElementById("dataset"), element("p", {}, "The lake holds no dataset."));
