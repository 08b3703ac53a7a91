import { DoubleSide, NoBlending, UnsignedByteType } from 'three';
import fragmentShader from '../../../../shaders/webgl/outline.glsl';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import type { Role } from '../materials.js';
import { painting } from '../shader-edits.js';
import { OVER, Screen, Target } from '../screen.js';

const MARK: Role = {
  name: 'outline mask',
  takesGhosts: true,
  adjust: (material) =>
    material.setValues({ side: DoubleSide, transparent: false, blending: NoBlending }),
  edit: painting('vec4(1.0)'),
};

/** A line around the silhouette of outlined nodes. It shows through whatever hides them. */
export default class Outline implements Effect {
  readonly object = new Screen({ fragmentShader, transparent: true, ...OVER });
  readonly #marked = new Target({ type: UnsignedByteType, samples: 4 });

  constructor() {
    this.object.renderOrder = ORDER.outline;
  }

  get bytes(): number {
    return this.#marked.bytes;
  }

  prepare(frame: Frame): void {
    const { mirror, eye, width, height } = frame;
    this.#marked.bind(frame, width, height);
    mirror.drawAs(MARK, eye, ({ node }) => node.worldOutlined);
    const pixels = Math.min(Math.max(height / 280, 2), 6);
    this.object.set({
      marked: this.#marked.texture,
      width: [pixels / width, pixels / height],
      color: frame.settings.outlineColor,
    });
  }

  releaseTargets(): void {
    this.#marked.release();
  }

  destroy(): void {
    this.#marked.dispose();
    this.object.destroy();
  }
}
