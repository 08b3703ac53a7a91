import { Object3D, Vector2 } from 'three';
import functions from '../../../../shaders/webgl/channels.glsl';
import { centerOf, sizeOf } from '../../../geometry/bounds.js';
import type { Effect, Frame } from '../effect.js';
import type { Role } from '../materials.js';
import { edited, painting } from '../shader-edits.js';

/** Each view's colour, from the variables of three's shader. */
export const CHANNELS = {
  'base-color': 'authored(diffuseColor.rgb)',
  normal: 'inverseTransformDirection(normal, viewMatrix) * 0.5 + 0.5',
  roughness: 'vec3(roughnessFactor)',
  metallic: 'vec3(metalnessFactor)',
  occlusion: 'vec3(OCCLUSION)',
  emissive: 'authored(totalEmissiveRadiance / max(max3(totalEmissiveRadiance), 1.0))',
  depth: 'vec3(dot(depthRamp, vec2(vViewPosition.z, 1.0)))',
  uv: 'repeated(vFirstUv)',
};

/** One value of each surface, unlit. */
export class ChannelView implements Effect {
  readonly object = new Object3D();
  readonly replacesShading: Role;
  readonly #depthRamp = { value: new Vector2() };

  constructor(name: keyof typeof CHANNELS) {
    const paint = painting(`vec4(saturate(${CHANNELS[name]}), 1.0) * gl_FragColor.a`, [
      'dithering_pars_fragment',
      `${functions}\nvarying vec2 vFirstUv;`,
    ]);
    this.replacesShading = {
      name,
      shader: 'physical',
      adjust: (material) => Object.assign(material, { transmission: 0 }),
      edit: (shader) => {
        shader.uniforms.depthRamp = this.#depthRamp;
        shader.vertexShader = `varying vec2 vFirstUv;\n${edited(shader.vertexShader, [['fog_vertex', 'vFirstUv = uv;']])}`;
        paint(shader);
      },
    };
  }

  /** The depth runs from white at the content's nearest corner to black at its farthest. */
  prepare({ mirror: { subjectBounds, origin }, eye }: Frame): void {
    const m = eye.matrixWorld.elements;
    const [center, size] = [centerOf(subjectBounds), sizeOf(subjectBounds)];
    let [depth, span] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      depth += (m[12 + axis] + origin[axis] - center[axis]) * m[8 + axis];
      span += size[axis] * Math.abs(m[8 + axis]);
    }
    span = Math.max(span, 1e-3 * Math.max(...size));
    this.#depthRamp.value.set(-1 / span, 0.5 + depth / span);
  }

  destroy(): void {}
}
