import type { Gpu } from '../gpu/gpu.js';
import { workDone } from '../gpu/queue.js';

/** Ever simpler pictures, for a GPU that rejects the full one. Each also lacks what those before do. */
const LEVELS = [
  'nothing',
  'occlusion, traced light and TAA',
  'effects such as shadows, the skybox and bloom',
  'deferred shading',
];

const CHECK_INTERVAL = 16;

/** Hears whether the GPU rejects frames, and knows how much of the picture is left out for that. */
export class Fallback {
  /** Rises with each change of level, so that word of an older frame's error can be ignored. */
  version = 0;
  #level = 0;
  #structureVersion = -1;
  /** The GPU's verdict on the last frame that was checked, until it has come. */
  #verdict?: Promise<void>;
  #drawnVersion = 0;
  #unchecked = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly onRejection: (error: unknown) => void,
  ) {}

  get refines(): boolean {
    return this.#level < 1;
  }

  get drawsEffects(): boolean {
    return this.#level < 2;
  }

  get defersShading(): boolean {
    return this.#level < 3;
  }

  get awaitsVerdict(): boolean {
    return this.#verdict !== undefined;
  }

  /** Runs `draw`. Of frames that are `likeTheLast`, only some are checked, as a check takes time. */
  check(draw: () => void, likeTheLast: boolean): void {
    const version = (this.#drawnVersion = this.version);
    if (likeTheLast && ++this.#unchecked < CHECK_INTERVAL) return draw();
    this.#unchecked = 0;
    const end = (error?: unknown): void => {
      if (this.#verdict === verdict) this.#verdict = undefined;
      if (error && version === this.version) this.onRejection(error);
    };
    const verdict = (this.#verdict = this.gpu.validate(draw).then(end, end));
  }

  /** Waits for the GPU. Resolves to whether the last frame was drawn at the level that now holds. */
  async lastFrameStands(): Promise<boolean> {
    const version = this.#drawnVersion;
    await Promise.all([workDone(this.gpu.device.queue), this.#verdict]);
    return version === this.version;
  }

  /** Returns what is now left out, or nothing if there is no simpler picture. */
  simplify(): string | undefined {
    if (this.#level + 1 === LEVELS.length) return undefined;
    this.version++;
    return LEVELS[++this.#level];
  }

  /** What the GPU rejected may have left the scene, so each new structure gets a full try. */
  follow(structureVersion: number): void {
    if (structureVersion !== this.#structureVersion && this.#level > 0) {
      this.#level = 0;
      this.version++;
    }
    this.#structureVersion = structureVersion;
  }
}
