import {
  CustomBlending,
  DoubleSide,
  Mesh,
  MeshPhysicalMaterial,
  OneFactor,
  PlaneGeometry,
  Vector3,
} from 'three';
import { centerOf, isEmpty, sizeOf } from '../../../geometry/bounds.js';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import { isGlass, type Role } from '../materials.js';
import { edited, editSurfaceShader, painting } from '../shader-edits.js';
import { Target } from '../screen.js';

/** As raster/section-count.wgsl: back faces less front faces leaves the solids that a ray starts in. */
const COUNT: Role = {
  name: 'crossings',
  adjust: (material) =>
    material.setValues({ side: DoubleSide, blending: CustomBlending, blendDst: OneFactor }),
  edit: painting('vec4(round(sqrt(diffuse) * 64.0) / 64.0, 1.0) * (gl_FrontFacing ? -1.0 : 1.0)'),
};

/** A little darker than the part, so that the cut reads as a cut. */
const READ_CROSSINGS = `
  vec4 crossed = texture(crossings, vClip.xy / vClip.w * 0.5 + 0.5);
  if (crossed.a < 0.05) discard;
  diffuseColor.a = 2.0 * crossed.a;
  diffuseColor.rgb = pow2(saturate(crossed.rgb / crossed.a)) * 0.7;`;

/** Up to this size, each pixel has four counts, which smooth the cap's edge. */
const MOST_SMOOTHED_PIXELS = 1_200_000;

const FACING = new Vector3(0, 0, 1);

/** Closes the solids that the section plane cuts open, with a square that lies in the plane. */
export default class SectionCaps implements Effect {
  readonly object = new Mesh(new PlaneGeometry(), new MeshPhysicalMaterial({ roughness: 0.8 }));
  readonly #crossings = new Target();

  constructor({ mirror }: Frame) {
    const { material } = this.object;
    this.object.receiveShadow = true;
    // Its edge is blended over the meshes and the skybox.
    this.object.renderOrder = ORDER.caps;
    material.setValues({ blending: CustomBlending });
    material.defines!.BLENDED = true;
    material.customProgramCacheKey = () => 'section cap';
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, mirror.shading.uniforms, {
        crossings: { value: this.#crossings.texture },
      });
      shader.vertexShader = `varying vec4 vClip;\n${edited(shader.vertexShader, [['fog_vertex', 'vClip = gl_Position;']])}`;
      shader.fragmentShader = `varying vec4 vClip;\nuniform sampler2D crossings;\n${edited(shader.fragmentShader, [['map_fragment', READ_CROSSINGS]])}`;
      editSurfaceShader(shader);
    };
  }

  get bytes(): number {
    return this.#crossings.bytes;
  }

  prepare(frame: Frame): void {
    const { mirror, eye, width, height } = frame;
    const { framedBounds, origin, shading } = mirror;
    const { object } = this;
    object.visible = !isEmpty(framedBounds);
    if (!object.visible) return;
    const [plane] = shading.planes;
    const center = new Vector3(...centerOf(framedBounds)).sub(new Vector3(...origin));
    plane.projectPoint(center, object.position);
    object.quaternion.setFromUnitVectors(FACING, plane.normal.clone().negate());
    object.scale.setScalar(Math.hypot(...sizeOf(framedBounds)));
    object.matrixWorld.compose(object.position, object.quaternion, object.scale);

    const fits = 2 * Math.max(width, height) <= frame.context.canvas.maxSize;
    const scale = fits && width * height <= MOST_SMOOTHED_PIXELS ? 2 : 1;
    this.#crossings.bind(frame, width * scale, height * scale);
    mirror.drawAs(
      COUNT,
      eye,
      ({ material: { hasFaces, source }, node }) =>
        hasFaces && node.worldFramed && source.alphaMode === 'opaque' && !isGlass(source),
    );
  }

  releaseTargets(): void {
    this.#crossings.release();
  }

  destroy(): void {
    this.#crossings.dispose();
    this.object.geometry.dispose();
    this.object.material.dispose();
  }
}
