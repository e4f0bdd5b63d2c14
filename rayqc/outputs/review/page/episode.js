const LOOP_CONTEXT_S = 0.7;
// Drawing the plots would hold up the first frames.
const PLAYBACK_HEAD_START_MS = 200;

// The queue stays as it was entered, so that an episode which is decided does not vanish from under Previous.
let workedQueue = null;

function episodeView(name, index) {
  const episode = () => episodeAt(name, index);
  const queue = (workedQueue ??= filtered());
  const place = queue.findIndex((each) => each.dataset.name === name && each.index === index);
  const player = new Player(episode(), pointAtRow);
  const whole = [0, player.length];
  let [details, items, range, selectedId, isClosed] = [{ findings: [], decisions: [] }, [], whole, address().get("at"), false];
  const selected = () => items.find((item) => item.id === selectedId);

  const stepTo = (at) => { player.play(false); player.seek(at); };
  const [timeline, evidenceLanes, plotLanes] = ["timeline", "evidence", "general"].map((kind) => laneStack(stepTo, kind));
  const [heading, choices, cards, stills] = [row(), row(), element("div"), element("div")];
  const [position, playButton] = [element("output", { id: "position", class: "grow" }), button("", () => player.play(!player.isPlaying), { id: "play" })];
  const texts = { task: textField("Task", "task"), note: textField("Note", "note") };

  // Of several answers to one question, only the latest counts.
  const asked = new Map();
  async function whenAnswered(question, answer, show) {
    asked.set(question, answer);
    try {
      const value = await answer;
      if (asked.get(question) === answer && !isClosed) show(value);
    } catch (error) {
      if (!isClosed) warn(error.message);
    }
  }

  function pointAtRow() {
    if (isClosed) return;
    if (player.row != null) position.value = `frame ${player.row} · ${(player.row / player.fps).toFixed(2)} s`;
    if (playButton.textContent !== (player.isPlaying ? "Pause" : "Play")) playButton.textContent = player.isPlaying ? "Pause" : "Play";
    for (const lanes of [timeline, evidenceLanes, plotLanes]) lanes.pointAt(player.row, !player.isPlaying);
    if (isHere() && (!player.isPlaying || address().has("frame"))) remember({ frame: player.isPlaying ? null : player.row });
  }

  const isHere = () => address().get("of") === name && address().get("episode") === String(index);

  function loop(item) {
    const [start, end] = item.cut ?? item.span;
    const context = Math.round(LOOP_CONTEXT_S * player.fps);
    const clip = Object.values(details.clips ?? {}).flat().find((each) => each.start < end && start < each.end);
    if (backend.isLive) player.playLoop(start - context, end + context);
    else if (clip) player.playLoop(clip.start, clip.end);
    else stepTo(start);
  }

  function choose(item) {
    selectedId = item.id;
    remember({ at: item.id });
    loop(item);
    if (range !== whole) setRange(around(item));
    else showEvidence();
    showItems();
    cards.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", container: "nearest" });
  }

  function around({ span: [start, end] }) {
    const margin = Math.round(Math.max(end - start, 2 * player.fps));
    return [Math.max(0, start - margin), Math.min(player.length, end + margin)];
  }

  function setRange(rows) {
    range = rows;
    player.loop = [Math.max(player.loop[0], rows[0]), Math.min(player.loop[1], rows[1])];
    if (player.loop[0] >= player.loop[1]) player.loop = rows;
    showItems();
    showEvidence();
    showPlots();
  }

  function showItems() {
    timeline.show(range, timelineLanes(items, selected(), range, player.fps, choose));
    fill(cards,
      items.length ? items.map((item) => itemCard(episode(), item, item === selected(), choose)) : soft(episode().causes.map((each) => each.name).join(", ") || "No finding."),
      details.pairing && pairingCard(details.pairing));
    pointAtRow();
  }

  function showEvidence() {
    const [item, rows] = [selected(), range];
    whenAnswered("evidence", item?.finding && backend.evidence(episode(), item.finding, rows), (evidence) => {
      evidenceLanes.show(rows, evidence?.plots.length ? [element("h3", {}, `Evidence of ${item.name}`), evidence.plots.map((plot) => plotLane(plot, rows, item.span))] : []);
      fill(stills, evidence ? stillFigures(evidence) : !backend.isLive && endFigures(episode()));
      pointAtRow();
    });
  }

  function showPlots() {
    const rows = range;
    whenAnswered("plots", backend.plots(episode(), rows), (plots) => {
      plotLanes.show(rows, plots.length ? [element("h3", {}, "Motion and joints"), plots.map((plot) => plotLane(plot, rows))] : []);
      pointAtRow();
    });
  }

  function textField(label, subject) {
    const earlier = () => details.decisions.find((decision) => decision.subject === subject);
    const usual = () => (subject === "task" ? details.task ?? episode().task : "");
    const field = element("textarea", {
      rows: 1, maxlength: 10_000, "aria-label": label, readonly: !backend.isLive,
      onkeydown(event) {
        if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        field.blur();
      },
      onchange: () => amend(episode(), earlier(), { subject, value: field.value.trim() === usual() ? null : field.value.toWellFormed() }),
    });
    const node = element("label", {}, element("span", { class: "soft" }, label), field);
    return { field, node, show() {
      if (document.activeElement !== field) field.value = earlier()?.holds ? earlier().value : usual();
      node.hidden = !backend.isLive && !field.value;
    } };
  }

  function showDetails() {
    whenAnswered("details", backend.details(episode()), (answer) => {
      const isFirst = !items.length;
      if (unsaved.some((edits) => edits[0].subject !== "episode") && !isFirst) return;
      [details, items] = [answer, itemsOf(episode(), answer)];
      if (isFirst && selected() && !address().has("frame")) loop(selected());
      selectedId = (selected() ?? items[0])?.id;
      if (isFirst && !backend.isLive && selected() && !address().has("frame")) loop(selected());
      for (const text of Object.values(texts)) text.show();
      showItems();
      showEvidence();
    });
  }

  const move = (step) => queue[place + step] && go(episodeAddress(queue[place + step]));
  const decideAndMove = (value) => { decide([episode()], value); move(1); };
  const toQueue = () => addressWith({ ...IN_EPISODE, view: "queue" });
  const zoom = () => backend.isLive && setRange(range === whole ? around(selected() ?? { span: [player.wanted, player.wanted] }) : whole);
  const playAll = () => { player.loop = whole; player.play(true); };

  function addCut() {
    if (!backend.isLive || !episode().length) return;
    player.play(false);
    items.push(newCut(episode(), player.wanted));
    selectedId = items.at(-1).id;
    showItems();
    showEvidence();
  }

  function update({ isNew }) {
    const { status, advice, decision, is_stale, duration_s } = episode();
    document.title = `${name}, episode ${index} · rayqc`;
    fill(heading,
      element("h1", {}, `${name} · episode ${index}`), badge(status),
      element("span", { class: "soft grow" }, `advice: ${advice} · ${duration_s.toFixed(1)} s`),
      link(toQueue(), place < 0 ? "Queue" : `${number(place + 1)} of ${number(queue.length)}`),
      button("Previous", () => move(-1), { disabled: !queue[place - 1], title: "P" }), button("Next", () => move(1), { disabled: !queue[place + 1], title: "N" }));
    const choice = (text, value, key) => button(text, () => decide([episode()], decision === value ? null : value), { class: `grow ${value}`, "aria-pressed": String(decision === value), title: key });
    fill(choices, choice("Keep", "keep", "K"), choice("Exclude", "exclude", "X"), backend.isLive && button("Add cut", addCut, { title: "C" }),
      is_stale && element("p", { class: "stale" }, "Its files have changed since it was reviewed. Only an exclusion and cuts still hold. ", backend.isLive && button("Confirm", confirmStale)));
    if (isNew) showDetails();
    else showItems();
  }

  // Decisions that no longer hold are dropped, and the others count for the episode as it is now.
  function confirmStale() {
    const stale = details.decisions.filter((decision) => decision.is_stale);
    const edits = stale.map((decision) => editOf(episode(), { ...decision, value: decision.holds && !(decision.cut_end > episode().length) ? decision.value : null }));
    change(edits, edits);
  }

  const onSelected = (act) => () => selected() && act(episode(), selected());
  const keys = {
    " ": () => player.play(!player.isPlaying), a: playAll, z: zoom, c: addCut,
    ArrowLeft: (event) => stepTo(player.wanted - (event.shiftKey ? Math.round(player.fps) : 1)),
    ArrowRight: (event) => stepTo(player.wanted + (event.shiftKey ? Math.round(player.fps) : 1)),
    n: () => move(1), p: () => move(-1), Escape: () => go(toQueue()),
    k: () => decideAndMove("keep"), x: () => decideAndMove("exclude"), Backspace: () => decide([episode()], null),
    f: () => items.length && choose(items[(items.indexOf(selected()) + (address().has("at") ? 1 : 0)) % items.length] ?? items[0]),
    d: onSelected(dismiss),
    i: onSelected((own, item) => moveCut(own, item, 0, player.wanted)), o: onSelected((own, item) => moveCut(own, item, 1, player.wanted + 1)),
    t: () => texts.task.field.focus(), m: () => texts.note.field.focus(),
  };

  const frame = parseInt(address().get("frame"), 10);
  player.play(backend.isLive && Number.isNaN(frame));
  player.seek(frame || 0).then(() => setTimeout(() => {
    if (isClosed) return;
    showPlots();
    if (queue[place + 1]) backend.fetchAhead(queue[place + 1]);
  }, PLAYBACK_HEAD_START_MS));
  const speeds = [0.25, 0.5, 1, 2, 4].map((speed) => [speed, `${speed}×`]);
  return {
    update, keys,
    close() {
      isClosed = true;
      player.close();
    },
    node: element("div", { class: "episode" }, heading,
      element("div", { class: "stage" }, player.node,
        row(player.screens.length > 0 && [playButton, chooser("Speed", speeds, 1, (speed) => { player.speed = Number(speed); })],
          backend.isLive && [button("Play all", playAll, { title: "A" }), button("Zoom", zoom, { title: "Z" })], position),
        timeline.node),
      element("aside", {}, choices, texts.task.node, texts.note.node, cards),
      element("div", { class: "plots" }, evidenceLanes.node, stills, plotLanes.node, notesOf([episode().dataset]))),
  };
}
