function measurementsView() {
  const [node, asked] = [element("div"), new Map()];

  function show(dataset, { histograms, is_sampled, calibration }) {
    const sweeps = Object.groupBy(calibration?.sweeps ?? [], (sweep) => sweep.camera);
    const charts = (byCamera, drawn) => Object.entries(byCamera).map(([camera, own]) => [element("h3", {}, shortCamera(camera)), element("div", { class: "charts" }, own.map(drawn))]);
    const note = `${is_sampled ? "Frames of evenly spaced episodes" : "All frames"}, counted on a log scale. A rule also weighs duration and motion, so a frame past a line need not be a fault.`;
    return [
      section(`Measurements of ${dataset.name}`, soft(Object.keys(histograms).length ? note : "No frame is measured."), charts(histograms, histogramChart)),
      calibration && section("Calibration", soft(`Scored against ${calibration.method}.`), charts(sweeps, sweepChart)),
    ];
  }

  return { node, async update() {
    const [dataset, ...others] = shownDatasets();
    if (others.length) {
      fill(node, section("Measurements", element("ul", {}, [dataset, ...others].map(({ name }) => element("li", {}, link(addressWith({ dataset: name }), name))))));
      return;
    }
    fill(node, section(`Measurements of ${dataset.name}`, soft("Loading…")));
    if (!asked.has(dataset.name)) asked.set(dataset.name, backend.measurements(dataset));
    const measured = await asked.get(dataset.name);
    if (shownDatasets().length === 1 && shownDatasets()[0].name === dataset.name) fill(node, show(dataset, measured));
  } };
}
