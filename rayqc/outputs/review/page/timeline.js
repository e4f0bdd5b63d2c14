// Lanes over one range of rows, with the cursor across them. A click or a drag on a track seeks.
function laneStack(onSeek, className) {
  const [lanes, cursor] = [element("div"), element("div", { class: "cursor" })];
  let range = [0, 1];

  function seek(event) {
    const track = event.target.closest(".track");
    if (!track || event.target.closest("button") || !(event.buttons & 1)) return;
    const { left, width } = track.getBoundingClientRect();
    onSeek(Math.floor(range[0] + clamp((event.clientX - left) / width, 0, 0.999999) * (range[1] - range[0])));
  }

  return {
    node: element("div", { class: `lanes ${className}`, onpointerdown: seek, onpointermove: seek }, lanes, element("div", { class: "over" }, cursor)),
    show(shownRange, children) {
      range = shownRange;
      fill(lanes, children);
    },
    pointAt(at, isPaused) {
      cursor.hidden = at == null || at < range[0] || at >= range[1];
      cursor.style.left = `${(100 * (at + 0.5 - range[0])) / (range[1] - range[0])}%`;
      if (isPaused || lanes.hasReadouts) for (const lane of lanes.children) lane.readAt?.(isPaused ? at : null);
      lanes.hasReadouts = isPaused;
    },
  };
}

// A lane for each rule and camera. Its name stands beside it, so a short bar clips no text.
function timelineLanes(items, selected, [start, end], fps, onChoose) {
  const percent = (rows) => `${(100 * rows) / (end - start)}%`;
  const bar = (item) => {
    const [from, to] = item.cut ?? item.span;
    return button("", () => onChoose(item), {
      class: `bar ${item.isSetAside ? "info" : item.severity}`, "aria-pressed": String(item === selected), "aria-label": `Loop ${item.name}, from frame ${from}`,
      title: item.finding?.message, style: `left:min(${percent(from - start)}, 100% - 6px);width:${percent(to - from)}`,
    });
  };
  const lane = (label, track) => element("div", { class: "lane" }, element("div", { class: "label" }, label), track);
  const times = [0, 0.5, 1].map((share) => element("span", {}, `${((start + share * (end - start)) / fps).toFixed(1)} s`));
  const visible = items.filter((item) => (item.cut ?? item.span)[0] < end);
  return [
    lane("", element("div", { class: "track axis soft" }, times)),
    [...Map.groupBy(visible, (item) => item.name)].map(([name, own]) => lane(name, element("div", { class: "track" }, own.map(bar)))),
  ];
}
