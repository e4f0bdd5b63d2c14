// Which episodes the queue and the wall list, and in which order. Every condition is part of the address.
const ORDERS = {
  worst: (episode) => -(STATUSES.indexOf(episode.status) * 100 + episode.weight + Math.max(0, ...episode.causes.map((each) => each.lost_s)) / 1e6),
  Episode: (episode) => episode.index,
  Status: (episode) => STATUSES.indexOf(episode.status),
  Advice: (episode) => episode.advice,
  Decision: (episode) => episode.decision ?? "",
  Length: (episode) => episode.duration_s,
  Causes: (episode) => episode.causes[0]?.name ?? "",
  Task: (episode) => episode.task,
};
const DECIDED = {
  undecided: (episode) => !episode.decision,
  keep: (episode) => episode.decision === "keep",
  exclude: (episode) => episode.decision === "exclude",
  changed: (episode) => episode.is_stale,
};

function filtered() {
  const asked = address();
  const { status, advice, decided, camera, batch, match, sort, order } = Object.fromEntries(asked);
  const [causes, text] = [asked.getAll("cause"), (asked.get("text") ?? "").trim().toLowerCase()];

  function matches(episode) {
    if ((status && episode.status !== status) || (advice && episode.advice !== advice)) return false;
    if ((decided && !DECIDED[decided]?.(episode)) || (batch && !episode.batches.includes(batch))) return false;
    const own = episode.causes.filter((each) => !camera || each.cameras.includes(camera)).map((each) => each.name);
    if (causes.length ? !causes[match === "all" ? "every" : "some"]((name) => own.includes(name)) : camera && !own.length) return false;
    if (/^\d+$/.test(text)) return episode.index === Number(text);
    return !text || [episode.task, episode.note, episode.status, ...own].join(" ").toLowerCase().includes(text);
  }

  const [key, direction] = [ORDERS[sort] ?? ORDERS.worst, order === "down" ? -1 : 1];
  const keyed = shownDatasets().flatMap((dataset) => dataset.episodes.filter(matches)).map((episode) => [key(episode), episode]);
  return keyed.sort(([one], [other]) => direction * ((one > other) - (one < other))).map(([, episode]) => episode);
}

function filterBar() {
  const search = element("input", {
    type: "search", class: "grow", "aria-label": "Search", placeholder: "Number, task, note or cause",
    oninput: () => go(listAddress({ text: search.value }), { replaces: true }),
  });
  const [choosers, chosen] = [element("div", { class: "contents" }), row()];

  function update() {
    const asked = address();
    const distinct = (valuesOf) => [...new Set(shownDatasets().flatMap(valuesOf))].sort();
    const choose = (name, label, all, values, shown = (value) => value) => (
      chooser(label, [["", all], ...values.map((value) => [value, shown(value)])], asked.get(name) ?? "", (value) => go(listAddress({ [name]: value })))
    );
    const causes = asked.getAll("cause");
    const others = distinct((dataset) => dataset.causes.map(ruleName)).filter((name) => !causes.includes(name));
    const chip = (text, changes) => button(`${text} ✕`, () => go(listAddress(changes)), { class: "chip", "aria-label": `Remove ${text}` });
    search.value = asked.get("text") ?? "";
    fill(choosers,
      chooser("Cause", [["", causes.length ? "Add a cause" : "Any cause"], ...others.map((name) => [name, name])], "", (name) => go(listAddress({ cause: [...causes, name] }))),
      choose("camera", "Camera", "Any camera", distinct((dataset) => dataset.cameras), shortCamera),
      choose("status", "Status", "Any status", STATUSES),
      choose("advice", "Advice", "Any advice", ["keep", "review", "exclude"]),
      choose("decided", "Decision", "Any decision", Object.keys(DECIDED), (name) => (name === "changed" ? "changed since" : name)));
    fill(chosen,
      causes.length > 1 && choose("match", "Combine", "Any of", ["all"], () => "All of"),
      causes.map((name) => chip(name, { cause: causes.filter((other) => other !== name) })),
      asked.has("batch") && chip(asked.get("batch"), { batch: null }));
  }

  return { node: [row(search, choosers), chosen], update };
}

function paged(listed, size) {
  const last = Math.max(0, Math.ceil(listed.length / size) - 1);
  const page = clamp(Number(address().get("page")) || 0, 0, last);
  const shown = listed.slice(page * size, (page + 1) * size);
  const turn = (text, to) => button(text, () => go(addressWith({ page: to || null })), { disabled: to < 0 || to > last });
  const count = shown.length ? `${number(page * size + 1)} to ${number(page * size + shown.length)} of ${counted(listed.length, "episode")}` : "No episode matches.";
  return [shown, row(element("span", { id: "count", class: "soft grow" }, count), turn("Previous page", page - 1), turn("Next page", page + 1))];
}
