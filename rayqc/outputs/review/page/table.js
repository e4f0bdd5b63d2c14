const PAGE_ROWS = 50;
const COLUMNS = {
  Episode: (episode) => episode.index,
  Status: (episode) => STATUSES.indexOf(episode.status),
  Advice: (episode) => episode.advice,
  Length: (episode) => episode.duration,
  Reasons: (episode) => episode.reasons.join(", "),
  Task: (episode) => episode.task,
  "Your decision": (episode) => episode.decision ?? "",
};
let hasUnsavedDecisions = false;
addEventListener("beforeunload", (event) => hasUnsavedDecisions && event.preventDefault());

function saveDecisions() {
  // The leading quote keeps a spreadsheet from running a name as a formula.
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const rows = report.datasets.flatMap(({ summary, episodes }) => episodes
    .filter((episode) => episode.decision)
    .map((episode) => `${cell(summary.dataset)},${episode.index},${episode.decision}\n`));
  const file = new Blob(["dataset,episode_index,decision\n", ...rows], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
  hasUnsavedDecisions = false;
}

function episodeTable(dataset) {
  const view = { text: "", status: "", column: "Status", direction: -1, page: 0 };
  let listed = [];

  const change = (changes) => { Object.assign(view, { page: 0 }, changes); draw(); };
  const search = element("input", {
    type: "search", class: "grow", "aria-label": "Filter episodes", placeholder: "Filter by episode number, reason or task",
    oninput: () => change({ text: search.value }),
  });
  const headings = Object.keys(COLUMNS).map((column) => element("th", { scope: "col" }, element("button", {
    onclick: () => change({ column, direction: view.column === column ? -view.direction : 1 }),
  }, column)));
  const body = element("tbody");
  const count = element("span", { class: "soft grow", role: "status" });
  const [previous, next] = [["Previous page", -1], ["Next page", 1]].map(
    ([text, step]) => element("button", { onclick: () => change({ page: view.page + step }) }, text),
  );

  function matches(episode, text) {
    if (view.status && episode.status !== view.status) return false;
    if (/^\d+$/.test(text)) return episode.index === Number(text);
    const rules = (dataset.findings[episode.index] ?? []).map((finding) => finding.rule);
    return [episode.task, episode.status, ...episode.reasons, ...rules].join(" ").toLowerCase().includes(text);
  }

  function decide(episode, choice) {
    episode.decision = choice;
    hasUnsavedDecisions = true;
    body.querySelector(`[data-episode="${episode.index}"]`)?.lastChild.replaceChildren(choice ?? "");
  }

  function row(episode, place) {
    return element("tr", { "data-episode": episode.index, onclick: () => openEpisode(dataset, listed, place, decide) },
      element("td", { class: "tight" }, element("button", { class: "link", "aria-label": `Open episode ${episode.index}` }, String(episode.index))),
      element("td", {}, badge(episode.status)),
      [episode.advice, `${episode.duration.toFixed(1)} s`].map((text) => element("td", { class: "tight" }, text)),
      [episode.reasons.join(", "), episode.task, episode.decision].map((text) => element("td", {}, text)));
  }

  function draw() {
    const key = COLUMNS[view.column];
    const text = view.text.trim().toLowerCase();
    listed = dataset.episodes.filter((episode) => matches(episode, text));
    listed.sort((one, other) => view.direction * ((key(one) > key(other)) - (key(one) < key(other))));
    const first = view.page * PAGE_ROWS;
    const shown = listed.slice(first, first + PAGE_ROWS);
    fill(body, shown.map((episode, place) => row(episode, first + place)));
    count.textContent = shown.length ? `${number(first + 1)} to ${number(first + shown.length)} of ${counted(listed.length, "episode")}` : "No episode matches.";
    previous.disabled = !first;
    next.disabled = first + PAGE_ROWS >= listed.length;
    for (const heading of headings) {
      heading.ariaSort = heading.textContent === view.column ? (view.direction > 0 ? "ascending" : "descending") : null;
    }
  }

  draw();
  const statuses = [["", "Every status"], ...STATUSES.map((status) => [status, status])];
  const node = element("section", {},
    element("h2", {}, "Episodes"),
    element("div", { class: "row" }, search, chooser("Status", statuses, "", (status) => change({ status })),
      element("button", { onclick: saveDecisions }, "Save decisions")),
    element("div", { class: "scroll" }, element("table", { id: "episodes" }, element("thead", {}, element("tr", {}, headings)), body)),
    element("div", { class: "row" }, count, previous, next),
    soft(withCode("Open an episode to keep or exclude it yourself, save, and give the file to `rayqc export --decisions`.")),
    dataset.notes.map((note) => soft(withCode(note))));
  return { node, filter(text) { search.value = text; change({ text }); search.focus(); } };
}
