// The lake, as `rayqc review` serves it. `embeddedLake` has the same methods.
function servedLake() {
  const token = new URLSearchParams(location.search).get("token");
  const url = (name, query = {}) => `api/${name}?${new URLSearchParams({ ...query, token })}`;
  const about = (episode, query = {}) => ({ dataset: episode.dataset.name, episode: episode.index, ...query });

  async function ask(name, query, options) {
    const response = await fetch(url(name, query), options).catch(() => {
      throw new Error("rayqc review does not answer. Start it again, and open its new address.");
    });
    if (response.ok) return response.json();
    throw new Error(response.status === 400 ? (await response.json()).error : await response.text());
  }

  // What is fetched ahead for the next episode is taken from here, once.
  const ahead = new Map();
  function taken(name, query) {
    const answer = ahead.get(url(name, query));
    ahead.delete(url(name, query));
    return answer ?? ask(name, query);
  }

  return {
    isLive: true,
    version: () => ask("version"),
    listing() {
      ahead.clear();
      return ask("listing");
    },
    details: (episode) => taken("details", about(episode)),
    plots: (episode, [start, end]) => taken("plots", about(episode, { start, end })),
    evidence: (episode, finding, [start, end]) => ask("evidence", about(episode, { finding: finding.rank, start, end })),
    cameras: (episode) => episode.dataset.cameras,
    segment: (episode, camera, at, asPictures) => taken("segment", about(episode, { camera, row: at, as_pictures: asPictures })),
    ends: (episode, camera) => [0, Number.MAX_SAFE_INTEGER].map((at) => url("still", about(episode, { camera, row: at }))),
    measurements: (dataset) => ask("measurements", { dataset: dataset.name }),
    save: (edits) => ask("decisions", {}, { method: "POST", body: JSON.stringify(edits) }),
    fetchAhead(episode) {
      ahead.clear();
      const segments = episode.dataset.cameras.map((camera) => ["segment", about(episode, { camera, row: 0, as_pictures: false })]);
      for (const [name, query] of [...segments, ["details", about(episode)], ["plots", about(episode, { start: 0, end: episode.length })]]) {
        ahead.set(url(name, query), ask(name, query));
        ahead.get(url(name, query)).catch(() => ahead.delete(url(name, query)));
      }
    },
  };
}
