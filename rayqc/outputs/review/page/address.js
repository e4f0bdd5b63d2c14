// The address holds the whole view, so that Back, a reload and a link all lead to it.
const address = () => new URLSearchParams(location.hash.slice(1));

function addressWith(changes, from = address()) {
  const next = new URLSearchParams(from);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const each of [value].flat()) if (each != null && each !== "") next.append(name, each);
  }
  return `#${next}`;
}

const IN_EPISODE = { of: null, episode: null, frame: null, at: null };
const listAddress = (changes) => addressWith({ ...IN_EPISODE, page: null, ...changes });
const freshAddress = (changes) => addressWith({ dataset: address().get("dataset"), ...changes }, "");
const episodeAddress = (episode) => addressWith({ ...IN_EPISODE, view: "episode", of: episode.dataset.name, episode: episode.index });
const link = (href, ...children) => element("a", { href }, children);

function go(hash, { replaces = false } = {}) {
  history[replaces ? "replaceState" : "pushState"](null, "", hash);
  render();
}

const remember = (changes) => history.replaceState(null, "", addressWith(changes));
