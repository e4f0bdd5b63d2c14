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

function findingCard(finding) {
  const { severity, camera, dimension, start_s, end_s, start_frame, end_frame, frames, waiver_reason } = finding;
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
    frames && element("div", { class: "frames" }, frames.map(({ moment, frame, time_s, picture }) => element(
      "figure", { class: moment },
      element("img", { src: picture, alt: `Frame ${frame}, ${moment} the fault` }),
      element("figcaption", { class: "soft" }, `${moment} · frame ${frame} · ${time_s.toFixed(2)} s`),
    ))),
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
