/** Ever simpler pictures, for a GPU that rejects the full one. Each also lacks what those before do. */
const LEVELS = [
  'nothing',
  'occlusion, traced light and TAA',
  'shadows, the skybox, bloom, outlines and section caps',
  'deferred shading',
];

/** How much of the picture is left out, because the GPU rejected a pipeline or a command. */
export class Fallback {
  /** Rises with each change, so that word of an older frame's error can be ignored. */
  version = 0;
  #level = 0;
  #structureVersion = -1;

  get refines(): boolean {
    return this.#level < 1;
  }

  get drawsEffects(): boolean {
    return this.#level < 2;
  }

  get defersShading(): boolean {
    return this.#level < 3;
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
