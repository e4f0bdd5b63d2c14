// An item is a finding or a person's own cut. `span` has its rows as found, and `cut` those that the person gave it.
function itemsOf(episode, { findings, decisions }) {
  const cutOf = (decision) => (decision?.value === "cut" ? [decision.cut_start, decision.cut_end] : null);
  const found = findings.map((finding) => ({
    id: String(finding.rank), finding, decision: finding.decision, severity: finding.severity, isSetAside: "waiver_reason" in finding,
    name: [ruleName(finding), finding.camera && shortCamera(finding.camera)].filter(Boolean).join(" · "),
    span: [finding.start_frame ?? 0, finding.end_frame ?? episode.length], cut: cutOf(finding.decision),
  }));
  // A cut that was moved stays when a new audit no longer has its finding.
  const isShown = (decision) => found.some((item) => item.decision?.revision === decision.revision && item.decision.cut_start === decision.cut_start);
  const cuts = decisions.filter((decision) => cutOf(decision) && decision.holds && !isShown(decision));
  return [...found, ...cuts.map(cutItem)];
}

function cutItem(decision) {
  const cut = [decision.cut_start, decision.cut_end];
  return { id: `cut-${decision.variant ?? decision.revision}`, decision, severity: "own", name: "your cuts", span: cut, cut };
}

const mayDecide = (item) => backend.isLive && (!item.finding || item.finding.kind === "defect");
const mayCut = (item) => mayDecide(item) && !item.isSetAside && item.severity !== "info";

function decideOn(episode, item, fields) {
  const { rule, variant, camera, dimension, start_frame, end_frame } = item.finding ?? {};
  const target = item.decision ? {} : { subject: "finding", rule, variant, camera, dimension, start_frame, end_frame };
  item.decision = amend(episode, item.decision, { ...target, ...fields });
}

function dismiss(episode, item) {
  if (!mayDecide(item)) return;
  decideOn(episode, item, { value: item.finding && item.decision?.value !== "dismiss" ? "dismiss" : null });
}

function moveCut(episode, item, side, at) {
  if (!mayCut(item) || !Number.isInteger(at)) return;
  const cut = (item.cut ?? item.span).with(side, at);
  // The end that was not moved gives way.
  const start = clamp(side ? Math.min(cut[0], cut[1] - 1) : cut[0], 0, episode.length - 1);
  item.cut = [start, clamp(cut[1], start + 1, episode.length)];
  decideOn(episode, item, { value: "cut", cut_start: item.cut[0], cut_end: item.cut[1] });
}

function newCut(episode, at) {
  const [variant, cut_end] = [crypto.randomUUID().slice(0, 8), Math.min(at + Math.ceil(episode.dataset.fps), episode.length)];
  return cutItem(amend(episode, null, { subject: "cut", variant, value: "cut", cut_start: at, cut_end }));
}

function itemCard(episode, item, isSelected, onChoose) {
  const { finding, span: [start, end] } = item;
  const { fps, causes } = episode.dataset;
  const remedy = finding && causes.find((cause) => ruleName(cause) === ruleName(finding))?.remedy;
  const end_ = (label, side) => element("input", {
    type: "number", min: 0, max: episode.length, value: (item.cut ?? item.span)[side], "aria-label": label,
    onchange: (event) => moveCut(episode, item, side, event.target.valueAsNumber),
  });
  const action = !finding ? "Remove" : item.decision?.value === "dismiss" ? "Restore" : "Dismiss as false";
  return element("div", { class: `card item${item.isSetAside ? " set-aside" : ""}`, "aria-current": isSelected && "true", onclick: (event) => event.target.closest("input, .act") || onChoose(item) },
    row(element("button", { class: "link grow" }, finding ? item.name : "Your cut"), finding && element("span", { class: `status ${item.severity}` }, item.severity)),
    finding && element("p", {}, finding.message),
    soft(`${(start / fps).toFixed(2)} to ${(end / fps).toFixed(2)} s, frames [${start}, ${end})`, finding && item.cut && `; you cut [${item.cut.join(", ")})`),
    item.isSetAside && soft(`Waived: ${finding.waiver_reason}`),
    isSelected && !item.isSetAside && remedy && soft(withCode(remedy)),
    isSelected && mayDecide(item) && row(
      mayCut(item) && ["Cut", end_("Cut from frame", 0), "to", end_("Cut up to frame", 1)],
      finding && item.cut && button("Reset cut", () => decideOn(episode, item, { value: null }), { class: "act" }),
      button(action, () => dismiss(episode, item), { class: "act" })));
}

function stillFigures({ stills, outlines }) {
  const figures = stills.map(({ camera, moment, frame, picture }) => {
    const outlined = outlines.find((one) => one.frame === frame);
    const polygons = (kind) => outlined[kind].map((points) => shape("polygon", { points, class: kind }));
    return element("figure", { class: moment },
      element("div", { class: "picture" }, element("img", { src: picture, alt: `Frame ${frame}, ${moment} the fault` }), outlined && canvasOf("0 0 1 1", polygons("seen"), polygons("drawn"))),
      element("figcaption", { class: "soft" }, `${outlined ? `IoU ${outlined.iou.toFixed(2)}` : moment} · ${shortCamera(camera)} · frame ${frame}`));
  });
  return [element("div", { class: "frames" }, figures), outlines.length > 0 && soft("Solid: the robot as its joints draw it. Dashed: its mask.")];
}

function pairingCard({ verdict, correlations }) {
  const [cameras, arms] = [0, 1].map((side) => [...new Set(correlations.map((each) => each[side]))]);
  const rows = cameras.map((camera) => [shortCamera(camera), ...arms.map((arm) => {
    const value = correlations.find((each) => each[0] === camera && each[1] === arm)?.[2];
    return element("span", { class: "heat", style: `--heat:${Math.max(value ?? 0, 0)}` }, value?.toFixed(2) ?? "–");
  })]);
  return element("div", { class: "card" },
    element("strong", {}, verdict ? `Wrist cameras: ${verdict}` : "Cameras and arms"),
    soft("How each camera's picture change correlates with each arm's speed."),
    grid(["camera", ...arms], rows, { class: "matrix" }));
}
