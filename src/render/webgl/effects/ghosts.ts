import { CustomBlending, DoubleSide, OneFactor } from 'three';
import fragmentShader from '../../../../shaders/webgl/ghosts.glsl';
import type { Effect, Frame } from '../effect.js';
import { isGlass, type Role } from '../materials.js';
import { ORDER } from '../order.js';
import { OVER, Screen, Target } from '../screen.js';
import { edited, painting } from '../shader-edits.js';

const HIDING: Role = {
  name: 'hiding ghosts',
  adjust: (material) => material.setValues({ colorWrite: false }),
};

/** As raster/ghost-layers.wgsl. */
const ADD_LAYER = `
  #ifdef NO_FACES
  float layer = 0.6;
  #else
  vec3 facing = normalize(cross(normalize(dFdx(vInView)), normalize(dFdy(vInView))));
  float rim = 1.0 - abs(isOrthographic ? facing.z : dot(facing, normalize(vInView)));
  float layer = 0.12 + 0.5 * (rim <= 1.0 ? rim * rim : 0.0);
  #endif`;

const LAYERING: Role = {
  name: 'ghost layers',
  takesGhosts: true,
  adjust(material) {
    material.setValues({ side: DoubleSide, forceSinglePass: true, depthWrite: false });
    material.setValues({ blending: CustomBlending, blendDst: OneFactor });
  },
  edit(shader) {
    const varying = 'varying vec3 vInView;\n';
    shader.vertexShader =
      varying + edited(shader.vertexShader, [['fog_vertex', 'vInView = mvPosition.xyz;']]);
    shader.fragmentShader = varying + shader.fragmentShader;
    painting('vec4(layer)', ['fog_fragment', ADD_LAYER])(shader);
  },
};

/** The layers of ghosts at each pixel are summed, and laid over the picture as one. */
export default class Ghosts implements Effect {
  readonly object = new Screen({ fragmentShader, transparent: true, ...OVER });
  readonly #layers = new Target({ depthBuffer: true });

  constructor() {
    this.object.renderOrder = ORDER.ghosts;
  }

  get bytes(): number {
    return this.#layers.bytes;
  }

  prepare(frame: Frame): void {
    const { context, mirror, eye, width, height } = frame;
    this.#layers.bind(frame, width, height);
    mirror.drawAs(
      HIDING,
      eye,
      ({ material: { source } }) => source.alphaMode !== 'blend' && !isGlass(source),
    );
    context.renderer.autoClear = false;
    try {
      mirror.drawAs(LAYERING, eye, ({ node }) => node.worldGhosted);
    } finally {
      context.renderer.autoClear = true;
    }
    this.object.set({ layers: this.#layers.texture });
  }

  releaseTargets(): void {
    this.#layers.release();
  }

  destroy(): void {
    this.#layers.dispose();
    this.object.destroy();
  }
}
