import type { Model } from '../model.js';
import { ClipFraming } from './clip-framing.js';
import { Mixer, type Layer } from './mixer.js';
import { Playback } from './playback.js';

export interface PlayOptions {
  /** With `pingpong`, each way counts as one. Defaults to Infinity. */
  repetitions?: number | null;
  pingpong?: boolean;
}

export interface AppendOptions extends PlayOptions {
  /** From 0 to 1. */
  weight?: number;
  timeScale?: number;
  /** Seconds to reach the weight; true means 1.25. */
  fade?: boolean | number;
  /** Seconds to reach the time scale; true means 1.25. */
  warp?: boolean | number;
  /** Whether a warp starts from the present time scale, as by default, or from a standstill. */
  relativeWarp?: boolean;
  time?: number | null;
}

export interface DetachOptions {
  /** Seconds to fade out; true, the default, means 1.5. */
  fade?: boolean | number;
}

const EVERY_CLIP = '*';
const APPEND_SECONDS = 1.25;
const DETACH_SECONDS = 1.5;

/** Pages pass options straight from form fields, so they may be text. */
function numberOr(value: unknown, fallback: number): number {
  const number = parseFloat(`${value}`);
  return Number.isFinite(number) ? number : fallback;
}

function secondsOf(option: unknown, whenTrue: number): number {
  return /^\s*true\s*$/i.test(`${option}`) ? whenTrue : Math.max(numberOr(option, 0), 0);
}

function repetitionsOf({ repetitions }: PlayOptions): number {
  return Math.max(Math.ceil(numberOr(repetitions, Infinity)), 1);
}

/** Plays a model's clips as model-viewer does: one chosen clip, and any number appended to it. */
export class Animator {
  /** A clip without a name is `animation_` and its index. */
  readonly names: string[];
  /** May be negative. */
  timeScale = 1;
  crossfadeSeconds = 0.3;
  /** These two are called from `update`, once the pose is applied. */
  onLoop?: (detail: { count: number; name: string }) => void;
  onFinished?: () => void;
  /** @internal Has the chosen clip framed as one that plays, though it is paused for now. */
  autoplays = false;
  /** @internal */
  readonly framing: ClipFraming;

  readonly #playbacks: Playback[];
  /** Those that have a weight, or are about to. */
  #layers: Playback[] = [];
  #chosen: Playback[] = [];
  /** The longest chosen clip, which gives the time and the events. */
  #lead?: Playback;
  #chosenName?: string | null;
  readonly #appended = new Set<Playback>();
  #options: PlayOptions = {};
  #paused = true;

  /** The model stays at rest until a clip is chosen, played or sought. */
  constructor(private readonly model: Model) {
    const { clips } = model.data;
    this.names = clips.map(({ name }, index) => name || `animation_${index}`);
    this.#playbacks = clips.map((clip, index) => new Playback(clip, this.names[index]));
    const mixer = new Mixer(model);
    let trial: Layer[] | undefined;
    model.applyAnimation = () => mixer.apply(trial ?? this.#layers);
    const afterFades = (): Layer[] =>
      this.#layers.flatMap(({ clip, time, fade }) =>
        fade.goal > 0 ? { clip, time, weight: fade.goal } : [],
      );
    model.playingClips = () => (this.paused ? [] : afterFades());
    this.framing = new ClipFraming(model, {
      layers: afterFades,
      plays: (asPosed) => !this.paused || (this.autoplays && !asPosed),
      show(layers) {
        trial = layers;
        model.repose();
      },
    });
  }

  /** True after `pause()`, and once every clip has played its last repetition. */
  get paused(): boolean {
    return this.#paused || this.#layers.every(({ finished }) => finished);
  }

  get duration(): number {
    return (this.#lead ?? this.#playbacks[0])?.clip.duration ?? 0;
  }

  get appendedNames(): string[] {
    return [...this.#appended].map(({ name }) => name);
  }

  get currentTime(): number {
    return this.#lead?.time ?? 0;
  }

  /** Moves every layer, and shows the pose at once. */
  set currentTime(seconds: number) {
    if (!Number.isFinite(+seconds)) return;
    if (!this.#lead && this.#layers.length === 0) this.#choose();
    for (const layer of this.#layers) {
      layer.seek(seconds * layer.speed.value);
      // Nothing would ever complete a fade that was paused.
      if (this.#paused) layer.fade.moveTo(layer.fade.goal);
    }
    this.#pose();
  }

  /**
   * Chooses a clip by name or index, or all by `*`; anything else gives the first and returns false.
   * While playing it cross-fades, and while paused it shows the clip's first frame.
   */
  select(name?: string | null): boolean {
    this.#chosenName = name;
    this.#choose();
    this.#pose();
    return !name || this.#find(name).length > 0;
  }

  /** The options also hold for clips that are chosen later. */
  play(options?: PlayOptions): void {
    this.#options = { ...options };
    this.#paused = false;
    this.#choose();
    this.#pose();
  }

  pause(): void {
    this.#paused = true;
  }

  /** Plays a clip along with the chosen one, or changes how it is played. Unpauses. */
  append(name: string, options: AppendOptions = {}): void {
    this.#paused = false;
    const layer = this.#layerNamed(name);
    if (!layer) return;
    const repetitions = repetitionsOf(options);
    const speed = numberOr(options.timeScale, 1);
    if (!this.#appended.has(layer)) {
      layer.start(repetitions, !!options.pingpong, speed * this.timeScale);
    } else if (options.repetitions || 'pingpong' in options) {
      // The round under way is not counted.
      layer.repetitions = layer.loops + 1 + repetitions;
      layer.pingpong = !!options.pingpong;
    }
    layer.time = Math.min(Math.max(numberOr(options.time, layer.time), 0), layer.clip.duration);
    const weight = Math.min(Math.max(numberOr(options.weight, 1), 0), 1);
    layer.fade.moveTo(weight, secondsOf(options.fade, APPEND_SECONDS));
    if (options.relativeWarp === false) layer.speed.moveTo(0);
    layer.speed.moveTo(speed, secondsOf(options.warp, APPEND_SECONDS));
    this.#appended.add(layer);
    if (!this.#layers.includes(layer)) this.#layers.push(layer);
    this.#pose();
  }

  /** Fades an appended clip out. Unpauses. */
  detach(name: string, { fade = true }: DetachOptions = {}): void {
    this.#paused = false;
    const layer = this.#layerNamed(name);
    if (!layer) return;
    this.#appended.delete(layer);
    layer.fade.moveTo(0, secondsOf(fade, DETACH_SECONDS));
    this.#pose();
  }

  /** Moves on by `seconds` of real time. Returns true while there is more to show. */
  update(seconds: number): boolean {
    if (!this.#moving) return false;
    const step = seconds * this.timeScale;
    if (!Number.isFinite(step)) return true;
    const rampStep = Math.abs(step) || seconds;
    let ended: Playback[] | undefined;
    for (let i = 0; i < this.#layers.length; i++) {
      const layer = this.#layers[i];
      layer.fade.advance(rampStep);
      layer.speed.advance(rampStep);
      if (layer.advance(step) && (layer === this.#lead || this.#appended.has(layer))) {
        (ended ??= []).push(layer);
      }
    }
    this.#pose();
    if (ended) this.#announce(ended);
    return true;
  }

  get #moving(): boolean {
    if (this.#paused) return false;
    for (let i = 0; i < this.#layers.length; i++) {
      const { running, fade } = this.#layers[i];
      if ((running && this.timeScale !== 0) || fade.moving) return true;
    }
    return false;
  }

  /** A listener may change any clip, so what to tell is settled first. */
  #announce(ended: Playback[]): void {
    const notices = ended.map(({ finished, loops, name }) => ({ finished, count: loops, name }));
    for (const layer of ended) if (layer.finished) this.#appended.delete(layer);
    for (const { finished, ...detail } of notices) {
      if (finished) this.onFinished?.();
      else this.onLoop?.(detail);
    }
  }

  #find(name: string): Playback[] {
    const playback = this.#playbacks[this.names.lastIndexOf(name)];
    if (!playback && name.trim() === EVERY_CLIP) return this.#playbacks;
    return [playback ?? this.#playbacks[parseInt(name)] ?? []].flat();
  }

  #layerNamed(name: string): Playback | undefined {
    return name === this.#chosenName ? undefined : this.#playbacks[this.names.lastIndexOf(name)];
  }

  #choose(): void {
    const found = this.#find(`${this.#chosenName ?? ''}`);
    const chosen = found.length > 0 ? found : this.#playbacks.slice(0, 1);
    const changed = chosen[0] !== this.#chosen[0] || chosen.length !== this.#chosen.length;
    if (changed && this.#paused) {
      for (const layer of this.#layers) layer.reset();
      this.#appended.clear();
    }
    const fadeSeconds = this.#lead && !this.#paused ? this.crossfadeSeconds : 0;
    if (changed) for (const layer of this.#chosen) layer.fade.moveTo(0, fadeSeconds);
    for (const layer of chosen) {
      layer.start(repetitionsOf(this.#options), !!this.#options.pingpong, this.timeScale);
      if (changed || layer.fade.goal === 0) layer.fade.moveTo(1, fadeSeconds);
      if (this.#appended.delete(layer)) layer.speed.moveTo(1);
    }
    this.#chosen = chosen;
    this.#lead = chosen.reduce<Playback | undefined>(
      (lead, layer) => (lead && lead.clip.duration >= layer.clip.duration ? lead : layer),
      undefined,
    );
    this.#layers = [...new Set([...this.#layers, ...chosen])];
  }

  /** Drops the layers that have faded out, and shows the rest. */
  #pose(): void {
    const layers = this.#layers;
    for (let i = layers.length - 1; i >= 0; i--) {
      const { fade } = layers[i];
      if (fade.value > 0 || fade.goal > 0 || this.#appended.has(layers[i])) continue;
      layers.splice(i, 1)[0].reset();
    }
    this.model.repose();
  }
}
