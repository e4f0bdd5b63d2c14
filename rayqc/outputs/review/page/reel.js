// The pictures of one camera, by row. A <video> element cannot be told which frame to show, so the page decodes them itself.
const SEGMENTS_KEPT = 8;
const PACKETS_AHEAD = 2;

class Reel {
  #fetchSegment;
  #asPictures = false;
  #segments = [];
  #coming = null;
  #open = null;

  constructor(fetchSegment) {
    this.#fetchSegment = fetchSegment;
  }

  // Gives { image } or { problem }. The image is valid until the next call.
  async at(row, length) {
    try {
      return await this.#seek(row, length);
    } catch (error) {
      this.close();
      if (this.#asPictures) return { problem: error.message };
      // The browser lacks this codec, or gave up on a damaged frame.
      [this.#asPictures, this.#segments, this.#coming] = [true, [], null];
      return this.at(row, length);
    }
  }

  async #seek(row, length) {
    const segment = await this.#segmentAt(row);
    if (segment.problem) return segment;
    if (segment.end < length) this.#coming ??= this.#held(segment.end) ? null : this.#load(segment.end).catch(() => {});
    if (segment !== this.#open?.segment || row < this.#open.asked) {
      this.close();
      this.#open = { segment, frames: (segment.codec === "jpeg" ? pictures : videoFrames)(segment, row), current: { row: -1 } };
    }
    const open = Object.assign(this.#open, { asked: row });
    while (open.current?.row < row) {
      open.current.image?.close();
      open.current = (await open.frames.next()).value;
    }
    return open.current?.row === row ? open.current : { problem: "This row has no frame." };
  }

  #held(row) {
    return this.#segments.findLast(({ start, end }) => start <= row && row < end);
  }

  async #segmentAt(row) {
    if (!this.#held(row)) await this.#coming;
    const segment = this.#held(row) ?? await this.#load(row);
    if (segment !== this.#open?.segment) this.#coming = null;
    return segment;
  }

  async #load(row) {
    const segment = await this.#fetchSegment(row, this.#asPictures);
    if (!segment.problem) this.#segments = [...this.#segments.slice(1 - SEGMENTS_KEPT), segment];
    return segment;
  }

  close() {
    this.#open?.current?.image?.close();
    this.#open?.frames.return();
    this.#open = null;
  }
}

async function* pictures({ rows, chunks }, from) {
  for (const [place, , content] of chunks) {
    if (rows[place] >= from) yield { row: rows[place], image: await createImageBitmap(new Blob([Uint8Array.fromBase64(content)])) };
  }
}

async function* videoFrames({ rows, chunks, codec, description }, from) {
  const ready = [];
  let [wake, failure, isFlushing, isDone] = [() => {}, null, false, false];
  let next = Math.max(0, chunks.findLastIndex(([place, isKeyframe]) => isKeyframe && rows[place] <= from));
  const decoder = new VideoDecoder({ output: (frame) => wake(ready.push(frame)), error: (error) => wake(failure = error) });
  decoder.ondequeue = () => wake();
  try {
    decoder.configure({ codec, ...(description && { description: Uint8Array.fromBase64(description) }) });
    while (ready.length || !isDone) {
      if (ready.length) {
        // A chunk's timestamp is its place among the rows, and its frame keeps it.
        yield { row: rows[ready[0].timestamp], image: ready.shift() };
      } else if (failure) {
        throw failure;
      } else if (next < chunks.length && decoder.decodeQueueSize < PACKETS_AHEAD) {
        const [timestamp, isKeyframe, content] = chunks[next++];
        decoder.decode(new EncodedVideoChunk({ timestamp, type: isKeyframe ? "key" : "delta", data: Uint8Array.fromBase64(content) }));
      } else if (next === chunks.length && !isFlushing) {
        isFlushing = true;
        decoder.flush().then(() => wake(isDone = true), (error) => wake(failure = error));
      } else {
        await new Promise((resolve) => { wake = resolve; });
      }
    }
  } finally {
    for (const frame of ready) frame.close();
    if (decoder.state !== "closed") decoder.close();
  }
}
