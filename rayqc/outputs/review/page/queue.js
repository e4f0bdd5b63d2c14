const QUEUE_ROWS = 50;

const episodeName = (episode) => (shownDatasets().length > 1 ? `${episode.dataset.name} ${episode.index}` : String(episode.index));
const episodeLink = (episode) => element("a", { href: episodeAddress(episode), "aria-label": `Open episode ${episodeName(episode)}` }, episodeName(episode));
const decisionMark = (episode) => [episode.decision && element("span", { class: `status ${episode.decision}` }, episode.decision), episode.is_stale && element("span", { class: "stale" }, " files changed")];
const notesOf = (datasets) => [...lake.notes, ...datasets.flatMap((dataset) => dataset.notes ?? [])].map((note) => soft(withCode(note)));

function queueTable(episodes) {
  const { sort, order } = Object.fromEntries(address());
  const headings = Object.keys(ORDERS).slice(1).map((column) => button(column, () => (
    go(listAddress({ sort: column, order: sort === column && !order ? "down" : null }))
  ), { class: sort === column && `sorted ${order ?? "up"}` }));
  const rows = episodes.map((episode) => [
    episodeLink(episode), badge(episode.status), episode.advice, decisionMark(episode), `${episode.duration_s.toFixed(1)} s`,
    episode.causes.map(({ name, cause }, place) => [place > 0 && ", ", element("span", { class: cause.severity === "info" && "soft" }, name)]),
    [episode.task, episode.note && soft(episode.note)],
  ]);
  return grid(headings, rows, { id: "episodes", onclick: (event) => event.target.closest("a") || event.target.closest("tbody tr")?.querySelector("a").click() });
}

// The queue and the wall are two ways to show one filtered list.
function listView(title, size, show) {
  const [bar, results] = [filterBar(), element("div")];
  let listed = [];
  const start = () => listed.length && go(episodeAddress(listed[0]));
  return {
    node: section(title, bar.node, results),
    keys: { n: start },
    update() {
      listed = filtered();
      const [shown, pages] = paged(listed, size);
      const all = (text, value) => button(`${text} ${number(listed.length)}`, () => decide(listed, value), { disabled: !listed.length });
      bar.update();
      fill(results,
        row(button("Start reviewing", start, { class: "primary", title: "N", disabled: !listed.length }), all("Keep all", "keep"), all("Exclude all", "exclude"), all("Clear all", null),
          element("span", { class: "grow" }), button("Save decisions", saveDecisionsFile), loadDecisionsButton()),
        show(shown), pages,
        !backend.isLive && soft(withCode("Decisions stay in this browser. Save them, and give the file to `rayqc export --decisions`.")),
        notesOf(shownDatasets()));
    },
  };
}
