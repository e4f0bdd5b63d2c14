const dialog = document.getElementById("episode");

function timeline(dataset, episode, findings) {
  const length = Math.max(episode.duration, ...findings.map((finding) => finding.end_s ?? 0)) || 1;
  const percent = (seconds) => `${(100 * seconds) / length}%`;
  const track = (camera) => element("div", { class: "track" }, findings
    .filter((finding) => finding.camera === camera && (finding.start_s != null || finding.severity !== "info"))
    .reverse()
    .map(({ rule, severity, message, start_s = 0, end_s = length }) => element(
      "span", { class: severity, title: message, style: `left:${percent(start_s)};width:${percent(end_s - start_s)}` }, rule,
    )));
  return element("div", { class: "timeline" },
    dataset.cameras.map((camera) => [element("div", {}, shortCamera(camera)), track(camera)]),
    element("div", {}, "rows and joints"), track(undefined),
    element("div"), element("div", { class: "axis soft" }, [0, 0.25, 0.5, 0.75, 1].map((share) => element("span", {}, `${(share * length).toFixed(1)} s`))));
}

function overlay({ drawn, seen }) {
  const svg = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const pair of Object.entries(attributes)) node.setAttribute(...pair);
    return node;
  };
  return fill(svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }),
    Object.entries({ seen, drawn }).map(([kind, shapes]) => shapes.map((points) => svg("polygon", { points, class: kind }))));
}

function frameFigure({ moment, frame, time_s, picture }, outlines) {
  const outlined = outlines?.find((one) => one.frame === frame);
  return element("figure", { class: moment },
    element("div", { class: "picture" }, element("img", { src: picture, alt: `Frame ${frame}, ${moment} the fault` }), outlined && overlay(outlined)),
    element("figcaption", { class: "soft" }, `${outlined ? `IoU ${outlined.iou.toFixed(2)}` : moment} · frame ${frame} · ${time_s.toFixed(2)} s`));
}

function findingCard(finding) {
  const { severity, camera, dimension, start_s, end_s, start_frame, end_frame, frames, outlines, waiver_reason } = finding;
  const place = [
    camera && shortCamera(camera),
    dimension,
    start_s != null && end_s != null && `${start_s.toFixed(2)} to ${end_s.toFixed(2)} s, frames [${start_frame}, ${end_frame})`,
  ];
  return element("div", { class: "card finding" },
    element("div", { class: "row" },
      element("strong", {}, ruleName(finding)),
      element("span", { class: `status ${severity}` }, severity),
      element("span", { class: "soft" }, place.filter(Boolean).join(" · "))),
    element("p", {}, finding.message),
    soft(waiver_reason ? `Waived: ${waiver_reason}` : withCode(report.remedies[finding.rule] ?? "")),
    frames && element("div", { class: "frames" }, frames.map((frame) => frameFigure(frame, outlines))),
    frames && outlines && soft("Solid: the robot as its joints draw it. Dashed: its mask."),
    finding.curve && curveChart(finding));
}

function pairingMatrix({ pairs, episodes }, index) {
  if (!episodes[index]) return null;
  const [verdict, correlations] = episodes[index];
  const [cameras, arms] = [0, 1].map((side) => [...new Set(pairs.map((pair) => pair[side]))]);
  const rows = cameras.map((camera) => element("tr", {}, element("th", { scope: "row" }, shortCamera(camera)), arms.map((arm) => {
    const value = correlations[pairs.findIndex((pair) => pair[0] === camera && pair[1] === arm)];
    return element("td", { style: `background:rgb(91 139 212 / ${Math.max(value ?? 0, 0) * 0.6})` }, value?.toFixed(2) ?? "–");
  })));
  return element("div", { class: "card" },
    element("strong", {}, verdict ? `Wrist cameras: ${verdict}` : "Cameras and arms"),
    soft("How each camera's picture change correlates with each arm's speed."),
    grid(["camera", ...arms.map((arm) => `arm ${arm}`)], rows, { class: "matrix" }));
}

function openEpisode(dataset, listed, place, onDecision) {
  const episode = listed[place];
  const findings = dataset.findings[episode.index] ?? [];
  const step = (text, to) => element("button", { disabled: !listed[to], onclick: () => openEpisode(dataset, listed, to, onDecision) }, text);
  const choices = [["", "No decision"], ["keep", "Keep"], ["exclude", "Exclude"]];
  const focused = document.activeElement.textContent;
  dialog.querySelectorAll(".js-plotly-plot").forEach(Plotly.purge);
  fill(dialog,
    element("div", { class: "row" },
      element("h2", { id: "episode-title" }, `Episode ${episode.index}`),
      element("span", { class: "grow" }, badge(episode.status)),
      chooser("Your decision", choices, episode.decision ?? "", (choice) => onDecision(episode, choice || null)),
      step("Previous", place - 1), step("Next", place + 1),
      element("button", { onclick: () => dialog.close(), autofocus: "" }, "Close")),
    soft([`${episode.duration.toFixed(1)} s`, episode.task].filter(Boolean).join(" · ")),
    timeline(dataset, episode, findings),
    findings.length ? findings.map(findingCard) : element("p", {}, episode.reasons.join(", ") || "No findings are listed."),
    pairingMatrix(dataset.pairing, episode.index),
    dataset.notes.map((note) => soft(withCode(note))));
  if (dialog.open) [...dialog.querySelectorAll("button:enabled")].find((button) => [focused, "Close"].includes(button.textContent)).focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}
