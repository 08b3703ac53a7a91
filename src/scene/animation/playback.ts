import type { Clip } from '../model-data.js';
import type { Layer } from './mixer.js';
import { Ramp } from './ramp.js';

/** The clock and the weight of one clip. */
export class Playback implements Layer {
  /** Seconds into the clip. */
  time = 0;
  readonly fade = new Ramp(0);
  readonly speed = new Ramp(1);
  /** How many times an end of the clip has been reached. */
  loops = 0;
  repetitions = Infinity;
  pingpong = false;
  /** A finished clip holds its pose. */
  finished = false;
  /** -1 on the way back of a ping-pong. */
  #heading = 1;
  #moved = false;

  constructor(
    readonly clip: Clip,
    readonly name: string,
  ) {}

  get weight(): number {
    return this.fade.value;
  }

  get running(): boolean {
    const { duration } = this.clip;
    return !this.finished && (duration > 0 || this.repetitions < Infinity);
  }

  reset(): void {
    this.time = 0;
    this.fade.moveTo(0);
    this.speed.moveTo(1);
    this.#recount();
  }

  /** Goes on from the present time, or starts over if `direction` has nothing left to play. */
  start(repetitions: number, pingpong: boolean, direction: number): void {
    if (this.finished || repetitions !== this.repetitions || pingpong !== this.pingpong) {
      this.#recount();
    }
    this.repetitions = repetitions;
    this.pingpong = pingpong;
    if (direction * this.#heading > 0 && this.time >= this.clip.duration) this.time = 0;
  }

  /** A time outside the clip lands where playing would have got to. */
  seek(seconds: number): void {
    const { duration } = this.clip;
    // Key times are floats, so a page's 0.7 must still mean the end of a clip of 0.7 s.
    if (Math.fround(seconds) === Math.fround(duration) || duration <= 0) {
      this.time = duration;
      return;
    }
    const total = this.repetitions * duration;
    const within = total < Infinity ? Math.min(Math.max(seconds, 0), total) : seconds;
    const round = Math.min(Math.floor(within / duration), this.repetitions - 1);
    const offset = within - round * duration;
    this.time = this.pingpong && round % 2 ? duration - offset : offset;
  }

  /** Returns true if an end of the clip was reached. */
  advance(seconds: number): boolean {
    const { duration } = this.clip;
    const delta = seconds * this.speed.value * this.#heading;
    if (delta === 0 || !this.running) return false;
    if (!this.#moved && delta < 0 && this.time === 0) this.time = duration;
    this.#moved = true;

    // Measured from the end that the clip is moving away from.
    const travelled = (delta > 0 ? this.time : duration - this.time) + Math.abs(delta);
    if (travelled < duration) {
      this.time += delta;
      return false;
    }
    const left = Math.max(this.repetitions - this.loops, 1);
    const ends = duration > 0 ? Math.min(Math.floor(travelled / duration), left) : left;
    this.finished = ends === left;
    this.loops += ends;
    const turns = this.finished ? ends - 1 : ends;
    const turned = this.pingpong && turns % 2 === 1;
    if (turned) this.#heading = -this.#heading;
    const offset = this.finished ? duration : travelled % duration;
    this.time = delta > 0 !== turned ? offset : duration - offset;
    return true;
  }

  #recount(): void {
    this.loops = 0;
    this.#heading = 1;
    this.finished = this.#moved = false;
  }
}
