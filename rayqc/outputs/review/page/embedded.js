// The lake, as far as a report holds it. Its decisions stay in the browser, by the dataset's source.
function embeddedLake(report) {
  const storeKey = (dataset) => `rayqc decisions on ${dataset.source}`;
  const stored = (dataset) => JSON.parse(localStorage.getItem(storeKey(dataset))) ?? {};
  const detailsOf = (episode) => episode.dataset.details[episode.index] ?? {};
  const version = () => String(localStorage.getItem("rayqc revision"));

  function decided(dataset) {
    const own = stored(dataset);
    const { index, hash, decision, is_stale } = structuredClone(dataset.episodes);
    index.forEach((episode, place) => {
      if (!own[episode]) return;
      const [value, seen] = own[episode];
      is_stale[place] = seen !== hash[place];
      decision[place] = is_stale[place] && value === "keep" ? null : value;
    });
    return { ...dataset, episodes: { ...dataset.episodes, decision, is_stale } };
  }

  return {
    isLive: false,
    version: async () => version(),
    listing: async () => ({ ...report, version: version(), datasets: report.datasets.map(decided) }),
    details: async (episode) => ({ findings: [], decisions: [], ...detailsOf(episode) }),
    plots: async (episode) => detailsOf(episode).plots ?? [],
    evidence: async (episode, finding) => finding.evidence,
    cameras: (episode) => Object.keys(detailsOf(episode).clips ?? {}),
    async segment(episode, camera, at) {
      const clip = detailsOf(episode).clips[camera].find(({ start, end }) => start <= at && at < end);
      return clip ?? { problem: "This file holds no clip of this moment." };
    },
    ends: (episode) => detailsOf(episode).ends ?? [],
    measurements: async (dataset) => dataset.measurements,
    async save(edits) {
      for (const [name, own] of Map.groupBy(edits, (edit) => edit.dataset)) {
        const dataset = report.datasets.find((each) => each.name === name);
        const decisions = stored(dataset);
        for (const edit of own) decisions[edit.episode_index] = edit.value ? [edit.value, episodeAt(name, edit.episode_index).hash] : undefined;
        localStorage.setItem(storeKey(dataset), JSON.stringify(decisions));
      }
      localStorage.setItem("rayqc revision", Math.random());
      return {};
    },
    fetchAhead() {},
  };
}
