const report = JSON.parse(document.getElementById("data").textContent);
const backend = report ? embeddedLake(report) : servedLake();
const lake = { datasets: [], notes: [], version: null };

const datasetNamed = (name) => lake.datasets.find((dataset) => dataset.name === name);
const episodeAt = (name, index) => datasetNamed(name)?.byIndex.get(index);
const shownDatasets = () => lake.datasets.filter(({ name }) => [null, name].includes(address().get("dataset")));
const isUsable = (episode) => (episode.decision ? episode.decision === "keep" : ["PASS", "SCREENED", "WARN"].includes(episode.status));

// The listing has a column for each field, and each cause lists its episodes.
function adopt(listing) {
  Object.assign(lake, listing, { datasets: listing.datasets.map(unpacked) });
}

function unpacked(listed) {
  const dataset = { ...listed };
  const columns = Object.entries(listed.episodes);
  dataset.episodes = listed.episodes.index.map((_, place) => {
    const episode = { dataset, causes: [], batches: [], weight: 0 };
    for (const [name, values] of columns) episode[name] = values[place];
    episode.task = dataset.tasks[episode.task] ?? "";
    return episode;
  });
  dataset.byIndex = new Map(dataset.episodes.map((episode) => [episode.index, episode]));
  for (const cause of dataset.causes) {
    cause.episodes.forEach((index, place) => {
      const episode = dataset.byIndex.get(index);
      if (!episode) return;
      episode.causes.push({ cause, name: ruleName(cause), lost_s: cause.lost_s[place], cameras: cause.cameras[place] });
      episode.weight = Math.max(episode.weight, cause.weights[place]);
    });
  }
  for (const { description, episodes } of dataset.batches) {
    for (const index of episodes) dataset.byIndex.get(index)?.batches.push(description);
  }
  return dataset;
}
