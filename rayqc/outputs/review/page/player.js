// Shows a row only once every camera has its picture, and then tells the plots. So none can be a frame ahead of another.
const MOST_SKIPPED_S = 0.2;

class Player {
  row = null;
  wanted = 0;
  speed = 1;
  isPlaying = false;
  #isBusy = false;
  #isClosed = false;
  #owedRows = 0;
  #tickedAt = null;

  constructor(episode, onChange) {
    this.length = Math.max(episode.length, 1);
    this.fps = episode.dataset.fps;
    this.loop = [0, this.length];
    this.onChange = onChange;
    this.screens = backend.cameras(episode).map((camera) => {
      const [canvas, problem] = [element("canvas", { width: 320, height: 240, "data-camera": camera }), element("span", { class: "problem" })];
      const reel = new Reel((at, asPictures) => backend.segment(episode, camera, at, asPictures));
      return { camera, canvas, problem, reel, node: element("figure", {}, canvas, element("figcaption", {}, shortCamera(camera)), problem) };
    });
    const across = this.screens.length > 4 ? Math.ceil(this.screens.length / 2) : this.screens.length;
    this.node = element("div", { class: "screens", style: `--across:${across};--down:${this.screens.length > 4 ? 2 : 1}` }, this.screens.map((screen) => screen.node));
    requestAnimationFrame((now) => this.#tick(now));
  }

  async seek(at) {
    this.wanted = clamp(at, 0, this.length - 1);
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.wanted !== this.row && !this.#isClosed) {
      const coming = this.wanted;
      const shown = await Promise.all(this.screens.map(({ reel }) => reel.at(coming, this.length)));
      if (this.#isClosed) break;
      this.screens.forEach((screen, place) => draw(screen, shown[place]));
      this.row = coming;
      this.onChange();
    }
    this.#isBusy = false;
    if (this.#isClosed) this.close();
  }

  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.onChange();
  }

  playLoop(start, end) {
    this.loop = [clamp(start, 0, this.length - 1), clamp(end, 1, this.length)];
    this.seek(start);
    this.play(true);
  }

  // Where decoding is too slow, it skips rows to keep time.
  #tick(now) {
    if (this.#isClosed) return;
    const rate = this.fps * this.speed;
    const elapsed = this.isPlaying && this.row != null ? (now - (this.#tickedAt ?? now)) / 1000 : 0;
    [this.#tickedAt, this.#owedRows] = [now, Math.min(this.#owedRows + elapsed * rate, Math.max(2, MOST_SKIPPED_S * rate))];
    if (this.isPlaying && !this.#isBusy && this.#owedRows >= 1) {
      const [start, end] = this.loop;
      this.seek(this.row < start || this.row >= end - 1 ? start : Math.min(this.row + Math.floor(this.#owedRows), end - 1));
      this.#owedRows %= 1;
    }
    requestAnimationFrame((later) => this.#tick(later));
  }

  close() {
    this.#isClosed = true;
    if (!this.#isBusy) for (const { reel } of this.screens) reel.close();
  }
}

function draw({ canvas, problem }, { image, problem: text = "" }) {
  if (problem.textContent !== text) problem.textContent = text;
  const context = canvas.getContext("2d");
  if (!image) return context.clearRect(0, 0, canvas.width, canvas.height);
  const [width, height] = [image.displayWidth ?? image.width, image.displayHeight ?? image.height];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return context.drawImage(image, 0, 0);
}
