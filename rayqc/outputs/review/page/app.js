const VIEWS = {
  overview,
  queue: () => listView("Queue", QUEUE_ROWS, queueTable),
  wall: () => listView("First and last frames", WALL_TILES, wall),
  measurements: measurementsView,
};
const KEY_HELP = [
  ["N, P", "Next and previous episode"], ["K, X", "Keep or exclude it, and go on"], ["Backspace", "Clear that decision"], ["U", "Undo"],
  ["Space", "Play or pause"], ["←, →", "One frame back or on; with Shift, a second"], ["F", "Loop the next finding"], ["Esc", "Back to the queue"],
];
const LIVE_KEY_HELP = [
  ["A", "Play all of the episode"], ["Z", "Zoom in on the finding, or out"], ["D", "Dismiss the finding as false, or remove your cut"],
  ["I, O", "Start or end its cut at this frame"], ["C", "Add a cut from this frame"], ["T, M", "Correct the task; make a note"],
];
const keyHelp = document.getElementById("keys");
let shown = { name: null };

function viewAt(asked) {
  const missing = (text) => ({ node: section("Not found", element("p", {}, text), link("#", "Overview")), update() {} });
  const [name, index, view] = [asked.get("of"), Number(asked.get("episode")), asked.get("view")];
  if (!shownDatasets().length) return ["nothing", () => missing(lake.datasets.length ? "There is no such dataset." : "The lake holds no dataset.")];
  if (view !== "episode") return Object.hasOwn(VIEWS, view) ? [view, VIEWS[view]] : ["overview", overview];
  return episodeAt(name, index) ? [`episode ${index} ${name}`, () => episodeView(name, index)] : ["no episode", () => missing("There is no such episode.")];
}

function render({ isNew = false } = {}) {
  const asked = address();
  const [name, open] = viewAt(asked);
  const isOther = name !== shown.name;
  if (asked.get("view") !== "episode") workedQueue = null;
  document.title = `${asked.get("dataset") ?? (lake.datasets.length === 1 ? lake.datasets[0].name : "All datasets")} · rayqc`;
  if (isOther) {
    shown.close?.();
    shown = { name, ...open() };
    fill(document.getElementById("view"), shown.node);
    scrollTo(0, 0);
  }
  shown.update({ isNew: isNew || isOther });
  showHeader(asked);
}

function showHeader(asked) {
  const isList = (view) => ["queue", "wall", "episode"].includes(view);
  const tab = (view) => element("a", {
    href: isList(view) && isList(asked.get("view")) ? listAddress({ view }) : freshAddress({ view }), "aria-current": view === shown.name && "page",
  }, view[0].toUpperCase() + view.slice(1));
  const names = [["", "All datasets"], ...lake.datasets.map(({ name }) => [name, name])];
  const view = asked.get("view") === "episode" ? "queue" : asked.get("view");
  fill(document.getElementById("top"),
    element("strong", { title: `version ${lake.rayqc}` }, "rayqc"),
    lake.datasets.length > 1 && chooser("Dataset", names, asked.get("dataset") ?? "", (dataset) => go(freshAddress({ dataset, view }))),
    element("nav", { class: "grow" }, Object.keys(VIEWS).map(tab)),
    progress, button("Undo", undo, { disabled: !done.length, title: "U" }), button("Keys", () => keyHelp.showModal(), { title: "?" }));
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || keyHelp.open || event.target.closest("input, textarea")) return;
  if (event.target.closest("select") && event.key.length > 1) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const act = { u: undo, "?": () => keyHelp.showModal(), ...shown.keys }[key];
  if (!act) return;
  event.preventDefault();
  // A key that is held down must not decide episodes that nobody has seen.
  if (!event.repeat || key.startsWith("Arrow")) act(event);
});

addEventListener("hashchange", () => {
  // A text that is being typed is saved before its field goes.
  if (document.activeElement.matches("textarea")) document.activeElement.blur();
  if (shown.name?.startsWith("episode") && viewAt(address())[0] === shown.name) shown.name = null;
  render();
});

fill(keyHelp, grid(["Key", "Does"], [...KEY_HELP, ...(backend.isLive ? LIVE_KEY_HELP : [])], { class: "matrix" }), button("Close", () => keyHelp.close()));
try {
  adopt(await backend.listing());
  render();
  setTimeout(follow, 1500);
} catch (error) {
  warn(error.message);
}
