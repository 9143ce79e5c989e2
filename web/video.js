// Makes a video with the browser's own recorder. src/app/picture/encoder/page.rs declares the same.
//
// A recorder works only in real time, and frames are not made at that pace. So each is first kept as a
// JPEG, which the browser may put on its disk, and then all are played to it with their sound.

import { soundContext } from "./input.js";
import { offer } from "./page.js";
import { withDuration } from "./webm.js";

/** The best first. */
const TYPES = ["video/mp4;codecs=avc1.640020,mp4a.40.2", "video/webm;codecs=vp8,opus", "video/mp4"];
const BITS_PER_SECOND = 8_000_000;
/** So many frames are unpacked before they are due, since each answer waits behind a frame of the game. */
const AHEAD = 16;
/** In milliseconds: about how long sound takes to reach the recorder, which the picture waits too. */
const SOUND_LAG = 30;

const videoType = () => TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
const nextFrame = () => new Promise(requestAnimationFrame);

/** None if the browser cannot record. @returns {string | undefined} */
export function videoExtension() {
  return videoType()?.match(/\/(\w+)/)?.[1];
}

/** Packed frames, of which those that are nearly due are kept as pictures. */
class Reel {
  /** @type {Map<number, ImageBitmap>} */
  #ready = new Map();
  #asked = 0;
  #drawn = -1;

  /** @param {Blob[]} frames */
  constructor(frames) {
    this.frames = frames;
  }

  /** @param {number} due */
  unpack(due) {
    const work = [];
    for (let frame = Math.max(due, this.#asked); frame < Math.min(due + AHEAD, this.frames.length); frame++) {
      work.push(createImageBitmap(this.frames[frame]).then((picture) => this.#ready.set(frame, picture)));
      this.#asked = frame + 1;
    }
    return Promise.all(work);
  }

  /** The latest picture that is due. @param {number} due @param {CanvasRenderingContext2D} pen */
  draw(due, pen) {
    const past = [...this.#ready].filter(([frame]) => frame <= due).sort(([a], [b]) => b - a);
    for (const [frame, picture] of past) {
      if (frame > this.#drawn) pen.drawImage(picture, 0, 0);
      this.#drawn = Math.max(this.#drawn, frame);
      this.#ready.delete(frame);
      picture.close();
    }
  }
}

export class Video {
  /** How many frames are still being packed. */
  backlog = 0;
  /** The share that the recorder has had. */
  played = 0;
  /** Empty once it has downloaded, or else why it has not. @type {string | undefined} */
  outcome;
  /** @type {Promise<Blob>[]} */
  #frames = [];
  /** @type {Int16Array[]} */
  #sounds = [];
  #canvas = document.createElement("canvas");
  #isClosed = false;
  #isCancelled = false;

  /** @param {string} name @param {number} width @param {number} height @param {number} fps @param {number} rate Samples a second. */
  constructor(name, width, height, fps, rate) {
    Object.assign(this.#canvas, { width, height });
    this.name = name;
    this.fps = fps;
    this.rate = rate;
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d", { alpha: false, willReadFrequently: true }));
  }

  /** Both are views of the game's memory, which do not last. @param {Uint8Array} pixels @param {Int16Array} samples */
  add(pixels, samples) {
    this.pen.putImageData(new ImageData(new Uint8ClampedArray(pixels), this.#canvas.width), 0, 0);
    this.#sounds.push(samples.slice());
    this.backlog++;
    // `toBlob` waits for idle time, of which a busy page has none, and then takes a second a frame.
    const frame = fetch(this.#canvas.toDataURL("image/jpeg", 0.95)).then((packed) => packed.blob());
    frame.then(() => this.backlog--, (error) => this.fail(error));
    this.#frames.push(frame);
  }

  /** There are no more frames. */
  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#record().then(() => (this.outcome = ""), (error) => this.fail(error));
  }

  /** @param {unknown} error */
  fail(error) {
    this.outcome = String(error);
  }

  cancel() {
    this.#isCancelled = true;
  }

  async #record() {
    const frames = await Promise.all(this.#frames);
    const context = soundContext();
    await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, 3000))]);
    let film;
    while (!film && !this.#isCancelled) film = await this.#take(frames, context);
    if (film?.size === 0) throw new Error("the recorder has given nothing");
    if (film && !this.#isCancelled) offer(this.name, film);
  }

  /** None if the page was hidden meanwhile, which stops the picture. @param {Blob[]} frames @param {AudioContext} context */
  async #take(frames, context) {
    await nextFrame();
    const reel = new Reel(frames);
    await reel.unpack(0);
    reel.draw(0, this.pen);
    const sound = new AudioBufferSourceNode(context, { buffer: this.#soundtrack() });
    const speaker = new MediaStreamAudioDestinationNode(context);
    sound.connect(speaker);
    const stream = new MediaStream([...this.#canvas.captureStream().getTracks(), ...speaker.stream.getTracks()]);
    const recorder = new MediaRecorder(stream, { mimeType: videoType(), videoBitsPerSecond: BITS_PER_SECOND });
    /** @type {Blob[]} */
    const parts = [];
    recorder.addEventListener("dataavailable", ({ data }) => parts.push(data));
    const stopped = new Promise((resolve, reject) => {
      recorder.addEventListener("stop", resolve);
      recorder.addEventListener("error", () => reject(new Error("the recorder has failed")));
    });
    let wasHidden = false;
    document.addEventListener("visibilitychange", () => (wasHidden = true), { once: true });
    const start = performance.now() + SOUND_LAG;
    // A frame that would be late is left out, so that the sound stays with the picture.
    const due = () => Math.max(0, Math.floor(((performance.now() - start) * this.fps) / 1000));
    try {
      recorder.start();
      sound.start();
      while (due() < frames.length && recorder.state === "recording" && !wasHidden && !this.#isCancelled) {
        if (context.state !== "running") throw new Error("the browser keeps the sound off");
        reel.draw(due(), this.pen);
        this.played = due() / frames.length;
        reel.unpack(due()).catch(() => recorder.dispatchEvent(new Event("error")));
        await nextFrame();
      }
    } finally {
      recorder.stop();
      sound.stop();
      stream.getTracks().forEach((track) => track.stop());
    }
    await stopped;
    if (wasHidden) return undefined;
    const film = new Blob(parts, { type: videoType() });
    return film.size && videoExtension() === "webm" ? withDuration(film) : film;
  }

  /** @returns {AudioBuffer} */
  #soundtrack() {
    const length = this.#sounds.reduce((sum, samples) => sum + samples.length / 2, 0);
    const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate: this.rate });
    const sides = [buffer.getChannelData(0), buffer.getChannelData(1)];
    let place = 0;
    for (const samples of this.#sounds) {
      for (const sample of samples) sides[place % 2][place++ >> 1] = sample / 32768;
    }
    return buffer;
  }
}
