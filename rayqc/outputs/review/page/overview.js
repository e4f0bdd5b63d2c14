const OVERVIEW_TILES = 12;

const usableSeconds = (episodes) => sum(episodes.filter(isUsable), (episode) => episode.kept_s);
const totalSeconds = (episodes) => sum(episodes, (episode) => episode.duration_s);
const queueLink = (filter, ...children) => link(freshAddress({ view: "queue", ...filter }), children);
const LOADS = { true: ["PASS", "Yes"], false: ["FAIL", "No"], null: ["UNKNOWN", "Not checked"] };

function loadMark({ is_loadable }) {
  const [status, text] = LOADS[is_loadable];
  return element("span", { class: `status ${status}` }, `${MARKS[status]} ${text}`);
}

function statusShares(episodes) {
  const groups = Object.groupBy(episodes, (episode) => episode.status);
  const present = STATUSES.filter((status) => groups[status]);
  return [
    element("div", { class: "shares", "aria-hidden": "true" }, present.map((status) => element("span", { class: status, style: `flex:${groups[status].length}` }))),
    row(present.map((status) => queueLink({ status }, badge(status), ` ${number(groups[status].length)}`))),
  ];
}

function totals(datasets, episodes) {
  const card = (title, ...children) => element("div", { class: "card" }, soft(title), children);
  const big = (...children) => element("div", { class: "big" }, children);
  const count = (name) => episodes.filter(DECIDED[name]).length;
  const waiting = episodes.filter((episode) => episode.advice === "review" && !episode.decision).length;
  const failing = datasets.filter((dataset) => dataset.is_loadable === false);
  return element("div", { class: "cards" },
    card("Usable for training", big(`${duration(usableSeconds(episodes))} of ${duration(totalSeconds(episodes))}`),
      soft(`${number(episodes.filter(isUsable).length)} of ${counted(episodes.length, "episode")}`), statusShares(episodes)),
    card("To review", big(queueLink({ advice: "review", decided: "undecided" }, counted(waiting, "episode"))),
      soft("You have ", queueLink({ decided: "keep" }, `kept ${number(count("keep"))}`), " and ", queueLink({ decided: "exclude" }, `excluded ${number(count("exclude"))}`), "."),
      count("changed") > 0 && element("p", { class: "stale" }, queueLink({ decided: "changed" }, counted(count("changed"), "episode")), " changed after review.")),
    card("Does LeRobot load it?", big(loadMark(failing[0] ?? datasets.find((dataset) => dataset.is_loadable == null) ?? datasets[0])),
      datasets.length > 1 ? soft(`${datasets.filter((dataset) => dataset.is_loadable).length} of ${datasets.length} datasets load.`) : loadNotes(datasets[0])));
}

function loadNotes({ loader_note, load_failures }) {
  if (!load_failures.length) return soft(loader_note);
  return load_failures.map(({ rule, message, remedy }) => [element("p", {}, element("strong", {}, `${rule}: `), message), soft(withCode(remedy))]);
}

function datasetTable(datasets) {
  return section("Datasets", grid(["Dataset", "Usable", "Episodes", "Loads"], datasets.map((dataset) => [
    link(freshAddress({ dataset: dataset.name }), dataset.name),
    `${duration(usableSeconds(dataset.episodes))} of ${duration(totalSeconds(dataset.episodes))}`,
    number(dataset.episodes.length),
    [loadMark(dataset), soft(dataset.load_failures.map((failure) => failure.rule).join(", "))],
  ])));
}

function causeTable(datasets, episodes) {
  const found = Map.groupBy(episodes.flatMap((episode) => episode.causes.map((each) => ({ ...each, episode }))), (each) => each.name);
  const listed = [...Map.groupBy(datasets.flatMap((dataset) => dataset.causes), ruleName)].map(([name, causes]) => {
    const own = found.get(name) ?? [];
    const worst = causes.reduce((one, other) => (other.weight > one.weight ? other : one));
    return { name, own, worst, corrections: causes.flatMap((cause) => cause.corrections), lost_s: sum(own, (each) => (each.episode.decision === "keep" ? 0 : each.lost_s)) };
  }).sort((one, other) => other.lost_s - one.lost_s || (one.worst.severity === "info") - (other.worst.severity === "info"));
  const rows = listed.map(({ name, own, worst, corrections, lost_s }) => [
    [own.length ? queueLink({ cause: name }, name) : element("strong", {}, name), element("p", { class: `status ${worst.severity}` }, worst.severity)],
    lost_s > 0 && [`${Math.max(lost_s / 60, 0.01).toFixed(lost_s < 60 ? 2 : 1)} min`, element("div", { class: "cost", style: `width:${(100 * lost_s) / listed[0].lost_s}%` })],
    [own.length ? counted(own.length, "episode") : "the dataset", soft([...new Set(own.flatMap((each) => each.cameras))].slice(0, 4).map(shortCamera).join(", "))],
    [worst.example, soft(withCode(worst.remedy)), corrections.map((text) => element("pre", {}, text))],
  ]);
  return section("Causes", rows.length
    ? [soft("The cost is what an export cuts or drops for it. Two causes can cost the same minute."), grid(["Cause", "Cost", "Found in", "For example, and what to do"], rows, { id: "causes" })]
    : element("p", {}, "No fault was found."));
}

function datasetList(title, datasets, itemsIn) {
  const items = datasets.flatMap((dataset) => itemsIn(dataset).map((item) => element("li", {}, datasets.length > 1 && `${dataset.name}: `, item)));
  return items.length > 0 && section(title, element("ul", {}, items));
}

function overview() {
  const node = element("div");
  return { node, update() {
    const datasets = shownDatasets();
    const episodes = datasets.flatMap((dataset) => dataset.episodes);
    fill(node,
      element("h1", {}, datasets.length > 1 ? counted(datasets.length, "dataset") : datasets[0].name), datasets.length === 1 && soft(datasets[0].source), notesOf([]),
      totals(datasets, episodes), datasets.length > 1 && datasetTable(datasets), causeTable(datasets, episodes),
      datasetList("Batches that differ", datasets, (dataset) => dataset.batches.map(({ description }) => queueLink({ dataset: dataset.name, batch: description }, description))),
      section("First and last frames", wall(filtered().slice(0, OVERVIEW_TILES)), link(freshAddress({ view: "wall" }), `All ${counted(episodes.length, "episode")}`)),
      datasetList("Not checked", datasets, (dataset) => dataset.not_checked.map(({ reason, rules, episodes: count }) => (
        [`In ${counted(count, "episode")}, ${reason}: `, element("span", { class: "soft" }, rules.join(", "))]
      ))));
  } };
}
