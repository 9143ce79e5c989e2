// Makes a video with the browser's own recorder. src/app/picture/encoder/page.rs declares the same.
//
// A recorder works only in real time, and frames are not made at that pace. So each is first kept as a
// JPEG, which the browser may put on its disk, and then all are played to it with their sound.

import { soundContext } from "./input.js";
import { offer } from "./page.js";

/** The best first. */
const TYPES = ["video/mp4;codecs=avc1.640020,mp4a.40.2", "video/webm;codecs=vp8,opus", "video/mp4"];
const BITS_PER_SECOND = 8_000_000;

const videoType = () => TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));

/** None if the browser cannot record. @returns {string | undefined} */
export function videoExtension() {
  return videoType()?.match(/\/(\w+)/)?.[1];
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
    // A page that draws without a pause has no idle time, which is when a plain canvas would pack it.
    const copy = new OffscreenCanvas(this.#canvas.width, this.#canvas.height);
    copy.getContext("2d", { willReadFrequently: true })?.drawImage(this.#canvas, 0, 0);
    const frame = copy.convertToBlob({ type: "image/jpeg", quality: 0.95 });
    frame.then(() => this.backlog--, (error) => (this.outcome = String(error)));
    this.#frames.push(frame);
  }

  /** There are no more frames. */
  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#record().then(() => (this.outcome = ""), (error) => (this.outcome = String(error)));
  }

  cancel() {
    this.#isCancelled = true;
  }

  async #record() {
    const frames = await Promise.all(this.#frames);
    const context = soundContext();
    const sound = new AudioBufferSourceNode(context, { buffer: this.#soundtrack() });
    const speaker = new MediaStreamAudioDestinationNode(context);
    sound.connect(speaker);
    await this.#show(frames[0]);
    const stream = new MediaStream([...this.#canvas.captureStream().getTracks(), ...speaker.stream.getTracks()]);
    const recorder = new MediaRecorder(stream, { mimeType: videoType(), videoBitsPerSecond: BITS_PER_SECOND });
    /** @type {Blob[]} */
    const parts = [];
    recorder.addEventListener("dataavailable", ({ data }) => parts.push(data));
    const stopped = new Promise((resolve, reject) => {
      recorder.addEventListener("stop", resolve);
      recorder.addEventListener("error", () => reject(new Error("the recorder has failed")));
    });
    try {
      recorder.start(1000);
      sound.start();
      await Promise.race([this.#play(frames), stopped]);
    } finally {
      recorder.stop();
      sound.stop();
      stream.getTracks().forEach((track) => track.stop());
    }
    await stopped;
    if (!this.#isCancelled) offer(this.name, new Blob(parts, { type: recorder.mimeType }));
  }

  /** A frame that would be late is left out, so that the sound stays with the picture. @param {Blob[]} frames */
  async #play(frames) {
    const start = performance.now();
    const due = () => ((performance.now() - start) * this.fps) / 1000;
    for (let frame = 0; frame < frames.length && !this.#isCancelled; frame = Math.max(frame + 1, Math.floor(due()))) {
      await this.#show(frames[frame]);
      this.played = frame / frames.length;
      await new Promise((resolve) => setTimeout(resolve, ((frame + 1 - due()) * 1000) / this.fps));
    }
  }

  /** @param {Blob} frame */
  async #show(frame) {
    const picture = await createImageBitmap(frame);
    this.pen.drawImage(picture, 0, 0);
    picture.close();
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
