import { mat4 } from 'gl-matrix';
import { identityMatrix } from '../../base/vectors.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import { COLOR_FORMAT } from '../targets.js';

/** The tone-mapped pictures that last from one frame to the next, at the output's size. */
export class History {
  /** The picture that the last frame left. Absent after a cut. */
  latest?: RenderTexture;
  /** The picture that a still one is fading in over. */
  fadingOut?: RenderTexture;
  /** Of the last frame: its camera, whether it was still, and its share in `latest`. */
  readonly viewProjection = identityMatrix();
  wasStill = false;
  lastShare = 1;
  /** The share of `latest` in what was last shown. */
  #fade = 1;
  readonly #spares: RenderTexture[] = [];

  get bytes(): number {
    const pictures = [this.latest, this.fadingOut, ...this.#spares];
    return pictures.reduce((sum, picture) => sum + (picture?.bytes ?? 0), 0);
  }

  /** Whether a moving frame has an earlier picture to blend with. */
  guides(frame: Frame): boolean {
    return this.latest !== undefined && !frame.cut;
  }

  /** Puts the pictures in their places for a frame that adds to them. */
  begin({ output, phase, sample, cut }: Frame): void {
    const { width, height } = (this.latest ?? this.#spares[0])?.texture ?? output;
    if (width !== output.width || height !== output.height) this.release();
    if (cut) this.#replaceLatest(undefined);
    if (phase === 'moving') {
      // An average that has only begun is rougher than the picture that it was fading in over.
      if (this.latest && this.fadingOut && this.#fade < 1) {
        [this.latest, this.fadingOut] = [this.fadingOut, this.latest];
      }
      this.#endFade();
    } else if (sample === 0) {
      this.#endFade();
      [this.latest, this.fadingOut] = [undefined, this.latest];
    }
  }

  /** A texture for the frame's picture. Hand it to `commit` once that is recorded. */
  acquire({ targets, output: { width, height } }: Frame): RenderTexture {
    const shape = { format: COLOR_FORMAT, width, height, ...targets.writable } as const;
    return this.#spares.pop() ?? targets.create('history', shape);
  }

  commit({ view }: Frame, picture: RenderTexture, share: number, fade: number): void {
    this.#replaceLatest(picture);
    mat4.copy(this.viewProjection, view.viewProjection);
    this.wasStill = view.still;
    this.lastShare = share;
    this.#fade = fade;
  }

  /** Frees all but the last picture. */
  releaseSpares(): void {
    this.#endFade();
    for (const picture of this.#spares.splice(0)) picture.destroy();
  }

  release(): void {
    this.#replaceLatest(undefined);
    this.releaseSpares();
  }

  #replaceLatest(picture: RenderTexture | undefined): void {
    if (this.latest) this.#spares.push(this.latest);
    this.latest = picture;
  }

  #endFade(): void {
    if (this.fadingOut) this.#spares.push(this.fadingOut);
    this.fadingOut = undefined;
  }
}
