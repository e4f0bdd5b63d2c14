const WALL_TILES = 96;

// The filter's camera, or else the one that shows most of the scene.
function wallCamera({ cameras }) {
  return cameras.find((camera) => backend.isLive && camera === (address().get("shown") ?? address().get("camera"))) ?? cameras[0];
}

function endFigures(episode) {
  const camera = wallCamera(episode.dataset);
  const ends = camera ? backend.ends(episode, camera) : [];
  return element("div", { class: "ends" }, ends.map((src, place) => element("img", { loading: "lazy", src, alt: `${place ? "Last" : "First"} frame` })));
}

function wall(episodes) {
  const cameras = backend.isLive ? [...new Set(shownDatasets().flatMap((dataset) => dataset.cameras))] : [];
  const options = [["", "Pictures of the main camera"], ...cameras.map((camera) => [camera, `Pictures of ${shortCamera(camera)}`])];
  return [
    cameras.length > 1 && row(chooser("Pictures of", options, address().get("shown") ?? "", (shown) => go(addressWith({ shown })))),
    element("div", { class: "wall" }, episodes.map((episode) => element("a", { class: "tile", href: episodeAddress(episode) },
      endFigures(episode), row(element("strong", { class: "grow" }, episodeName(episode)), decisionMark(episode), badge(episode.status))))),
  ];
}
