import {
  CustomBlending,
  DoubleSide,
  Mesh,
  MeshPhysicalMaterial,
  Object3D,
  OneFactor,
  PlaneGeometry,
  Vector3,
} from 'three';
import { centerOf, isEmpty, sizeOf } from '../../../geometry/bounds.js';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import { isGlass, type Role, type Shading } from '../materials.js';
import { edited, editSurfaceShader, painting } from '../shader-edits.js';
import { supersamplingOf, Target } from '../screen.js';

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

const FACING = new Vector3(0, 0, 1);

/** So far out that it cuts nothing. A change in the number of planes would need other shaders. */
const BEYOND_ALL = 1e20;

/** A square in one plane, which the other planes cut. */
function createCap(
  crossings: Target,
  { uniforms }: Shading,
): Mesh<PlaneGeometry, MeshPhysicalMaterial> {
  const material = new MeshPhysicalMaterial({ roughness: 0.8, blending: CustomBlending });
  material.defines!.BLENDED = true;
  material.customProgramCacheKey = () => 'section cap';
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms, { crossings: { value: crossings.texture } });
    shader.vertexShader = `varying vec4 vClip;\n${edited(shader.vertexShader, [['fog_vertex', 'vClip = gl_Position;']])}`;
    shader.fragmentShader = `varying vec4 vClip;\nuniform sampler2D crossings;\n${edited(shader.fragmentShader, [['map_fragment', READ_CROSSINGS]])}`;
    editSurfaceShader(shader);
  };
  // Its edge is blended over the meshes and the skybox.
  const placing = { receiveShadow: true, renderOrder: ORDER.caps, matrixWorldAutoUpdate: false };
  return Object.assign(new Mesh(new PlaneGeometry(), material), placing);
}

/** Closes the solids that the section cuts open. */
export default class SectionCaps implements Effect {
  readonly object = new Object3D();
  readonly #caps: ReturnType<typeof createCap>[] = [];
  readonly #crossings = new Target();

  get bytes(): number {
    return this.#crossings.bytes;
  }

  sync({ mirror: { shading } }: Frame): void {
    const { planes } = shading;
    this.object.children = planes.map((plane, index) => {
      const cap = (this.#caps[index] ??= createCap(this.#crossings, shading));
      cap.material.clippingPlanes = planes.filter((other) => other !== plane);
      return cap;
    });
  }

  prepare(frame: Frame): void {
    const { framedBounds, origin, shading } = frame.mirror;
    this.object.visible = !isEmpty(framedBounds);
    if (!this.object.visible) return;
    const center = new Vector3(...centerOf(framedBounds)).sub(new Vector3(...origin));
    shading.planes.forEach((plane, index) => {
      const { position, quaternion, scale, matrixWorld } = this.#caps[index];
      plane.projectPoint(center, position);
      quaternion.setFromUnitVectors(FACING, plane.normal.clone().negate());
      scale.setScalar(Math.hypot(...sizeOf(framedBounds)));
      matrixWorld.compose(position, quaternion, scale);
    });
    this.#count(frame);
    const squares = this.#caps.slice(0, shading.planes.length);
    frame.caps = { squares, crossings: this.#crossings.texture };
  }

  releaseTargets(): void {
    this.#crossings.release();
  }

  destroy(): void {
    this.#crossings.dispose();
    for (const { geometry, material } of this.#caps) {
      geometry.dispose();
      material.dispose();
    }
  }

  #count(frame: Frame): void {
    const { mirror, eye, width, height } = frame;
    const scale = supersamplingOf(frame);
    this.#crossings.bind(frame, width * scale, height * scale);
    // What lies behind the section still counts, though another plane cuts it away.
    const { planes } = mirror.shading;
    const constants = planes.map(({ constant }) => constant);
    const back = FACING.clone().applyQuaternion(eye.quaternion);
    for (const plane of planes) {
      const side = eye.isOrthographicCamera
        ? plane.normal.dot(back)
        : plane.distanceToPoint(eye.position);
      if (side >= 0) plane.constant = BEYOND_ALL;
    }
    mirror.drawAs(
      COUNT,
      eye,
      ({ material: { hasFaces, source }, node }) =>
        hasFaces && node.worldFramed && source.alphaMode === 'opaque' && !isGlass(source),
    );
    planes.forEach((plane, index) => (plane.constant = constants[index]));
  }
}
