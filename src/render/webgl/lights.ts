import { DirectionalLight, Object3D, PointLight, SpotLight } from 'three';
import { Watch } from '../../base/watch.js';
import { centerOf, isEmpty, sizeOf } from '../../geometry/bounds.js';
import type { Camera } from '../../scene/camera.js';
import { isFill, type Light } from '../../scene/light.js';
import type { SceneNode } from '../../scene/node.js';
import type { Scene } from '../../scene/scene.js';
import { addFill } from '../lighting/fill-light.js';
import { cascadesFor, type Sight, type Sphere } from '../lighting/cascades.js';
import { shadowCameras } from '../lighting/shadow-cameras.js';
import { limited } from './limits.js';
import type { Shading } from './materials.js';
import type { Mirror } from './mirror.js';

type Punctual = DirectionalLight | PointLight | SpotLight;

/** What three keeps of a texture, and leaves out of its types. */
interface Uploaded {
  __webglTexture: WebGLTexture;
}

/** three shades every pixel with every light, in a loop that it unrolls. */
const MOST_LIGHTS = 32;
/** Each takes one of a material's texture units. */
const MOST_SHADOWS = 4;
/** Uniform vectors that a material may need, and that each light does. */
const MATERIAL_VECTORS = 96;
const LIGHT_VECTORS = 7;
const CASCADES = 2;
const MAP_SIZE = 2048;
const CUBE_MAP_SIZE = 1024;
/** In texels. */
const PENUMBRA = 2;
/** A spot's one map cannot cover half of all directions. */
const WIDEST_SHADOW = 1.4;

const CLASSES = { directional: DirectionalLight, point: PointLight, spot: SpotLight };

/** The sun comes before any lamp. */
function strengthOf({ light, worldVisible }: SceneNode): number {
  const { intensity, color, type } = light!;
  return worldVisible ? intensity * Math.max(...color) * (type === 'directional' ? 1e9 : 1) : 0;
}

function create({ type }: Light, shadow: boolean): Punctual {
  const light = new CLASSES[type as keyof typeof CLASSES]();
  light.castShadow = shadow;
  light.shadow.mapSize.setScalar(type === 'point' ? CUBE_MAP_SIZE : MAP_SIZE);
  light.shadow.radius = PENUMBRA;
  return light;
}

/** A scene's lights as three's. A hidden one stays, dark, so that blinking it compiles nothing. */
export class Lights {
  readonly root = new Object3D();
  /** All that have a light. */
  nodes: SceneNode[] = [];
  shadowCount = 0;
  /** Rises when any light changes, and `structureVersion` when their kinds do. */
  version = 0;
  structureVersion = 0;

  /** three has no cascades. These lights hold the first sun's, and shader-edits.ts reads them. */
  #cascades: Punctual[] = [];
  #sun?: SceneNode;
  readonly #fill = new Float32Array(12);
  readonly #tree = new Watch();
  readonly #kinds = new Watch();
  readonly #values = new Watch();
  #lights = new Map<SceneNode, Punctual>();
  /** Some light or shadow was left out, so one that goes dark must make way. */
  #rationed = false;

  constructor(private readonly shading: Shading) {
    shading.uniforms.fill = { value: this.#fill };
  }

  /** three gives each shadow map a colour texture too. */
  get bytes(): number {
    let bytes = 0;
    for (const light of this.#lights.values()) {
      const faces = light instanceof PointLight ? 6 : 1;
      if (light.shadow.map) bytes += light.shadow.mapSize.x ** 2 * 8 * faces;
    }
    return bytes;
  }

  /** Follows which lights there are. */
  gather(scene: Scene): void {
    if (this.#tree.see(scene).see(scene.structureVersion).changed()) {
      this.nodes = [];
      scene.traverse((node) => void (node.light && this.nodes.push(node)));
    }
    const kinds = this.#kinds.see(this.nodes.length);
    for (const node of this.nodes) {
      kinds.see(node).see(node.light!.type).see(node.light!.shadow);
      kinds.see(this.#rationed && strengthOf(node) > 0);
    }
    if (kinds.changed()) this.#choose();
  }

  /** Returns whether the sun has just got cascades. It keeps them, since a change needs new shaders. */
  addCascades(mirror: Mirror, sight?: Sight): boolean {
    if (this.#cascades.length > 0 || this.#spheresFor(mirror, sight).length === 0) return false;
    this.#cascades = Array.from({ length: CASCADES }, () => create(this.#sun!.light!, true));
    for (const cascade of this.#cascades) cascade.intensity = -1;
    const { children } = this.root;
    children.splice(children.indexOf(this.#lights.get(this.#sun!)!), 0, ...this.#cascades);
    this.shadowCount += CASCADES;
    this.structureVersion++;
    return true;
  }

  /** Follows their values, and fits their shadows to the meshes. */
  place(mirror: Mirror, sight?: Sight): void {
    const values = this.#values.see(this.structureVersion).seeEach(mirror.origin);
    const spheres = this.#spheresFor(mirror, sight);
    const cameras =
      this.#cascades.length > 0 ? shadowCameras(this.#sun!, mirror, MAP_SIZE, spheres) : [];
    for (const { position, lens } of cameras) values.seeEach(position).seeEach(Object.values(lens));
    values.see(this.shadowCount > 0 && mirror.version);
    for (const { version, light } of this.nodes) {
      const { color, groundColor, intensity, range, innerAngle, outerAngle } = light!;
      values.see(version).seeEach(color).seeEach(groundColor);
      values.see(intensity).see(range).see(innerAngle).see(outerAngle);
    }
    if (!values.changed()) return;
    this.version++;
    this.#fill.fill(0);
    for (const node of this.nodes)
      if (isFill(node.light!) && node.worldVisible) addFill(this.#fill, node);
    for (const [node, light] of this.#lights) {
      copyValues(light, node, mirror);
      if (light.castShadow && !isEmpty(mirror.bounds)) fitShadow(light, node, mirror);
    }
    this.#cascades.forEach((light, index) =>
      fitSun(light, cameras[spheres[index] ? index : 0], mirror),
    );
  }

  release(): void {
    this.#destroyAll();
    this.#kinds.force();
  }

  #spheresFor({ subjectBounds }: Mirror, sight?: Sight): Sphere[] {
    return this.#sun && sight ? cascadesFor(sight, subjectBounds, CASCADES) : [];
  }

  #destroyAll(): void {
    for (const light of [...this.#lights.values(), ...this.#cascades]) this.#destroy(light);
    this.#lights.clear();
    this.#cascades = [];
  }

  #destroy(light: Punctual): void {
    const { gl, renderer } = this.shading.context;
    const depth = light.shadow.map?.depthTexture;
    // three never frees the depth of a cube.
    if (depth && light instanceof PointLight)
      gl.deleteTexture((renderer.properties.get(depth) as Uploaded).__webglTexture);
    light.dispose();
  }

  #choose(): void {
    const { context, warn } = this.shading;
    const vectors = context.renderer.capabilities.maxFragmentUniforms - MATERIAL_VECTORS;
    const most = Math.min(MOST_LIGHTS, Math.floor(vectors / LIGHT_VECTORS));
    const wanted = this.nodes.filter(({ light }) => !isFill(light!));
    const kept = wanted.sort((a, b) => strengthOf(b) - strengthOf(a)).slice(0, most);
    const casting = kept.filter(({ light }) => light!.shadow);
    const [unlit, shadowless] = [wanted.slice(most), casting.splice(MOST_SHADOWS)];
    this.#rationed = unlit.length + shadowless.length > 0;
    if (unlit.some(strengthOf)) warn(limited(`all but the ${most} brightest lights`));
    if (shadowless.some(strengthOf))
      warn(limited(`the shadows of all but the ${MOST_SHADOWS} brightest lights`));
    this.#destroyAll();
    this.#sun = casting.find(({ light }) => light!.type === 'directional');
    this.#lights = new Map(kept.map((node) => [node, create(node.light!, casting.includes(node))]));
    this.root.children = [...this.#lights.values()];
    this.shadowCount = casting.length;
    this.structureVersion++;
  }
}

/** Puts a light at a matrix's position, shining along its -Z axis. */
function aim(light: Punctual, m: ArrayLike<number>, { origin }: Mirror): void {
  const [x, y, z] = origin.map((value, axis) => m[12 + axis] - value);
  light.matrixWorld.setPosition(x, y, z);
  if ('target' in light) light.target.matrixWorld.setPosition(x - m[8], y - m[9], z - m[10]);
}

function copyValues(to: Punctual, node: SceneNode, mirror: Mirror): void {
  const { color, intensity, range, innerAngle, outerAngle } = node.light!;
  to.color.fromArray(color);
  to.intensity = node.worldVisible ? intensity : 0;
  aim(to, node.worldMatrix, mirror);
  if ('distance' in to) to.distance = range < Infinity ? range : 0;
  if (to instanceof SpotLight) {
    to.angle = outerAngle;
    to.penumbra = 1 - innerAngle / outerAngle || 0;
    to.shadow.focus = Math.min(WIDEST_SHADOW / outerAngle, 1);
  }
}

function fitSun(light: Punctual, { lens, worldMatrix }: Camera, mirror: Mirror): void {
  const half = lens.type === 'orthographic' ? lens.halfHeight : 0;
  const { near, far } = lens;
  const { camera } = light.shadow;
  aim(light, worldMatrix, mirror);
  Object.assign(camera, { left: -half, right: half, bottom: -half, top: half, near, far });
  camera.up.fromArray(worldMatrix, 4);
  camera.updateProjectionMatrix();
}

function fitShadow(light: Punctual, node: SceneNode, mirror: Mirror): void {
  // The sun's own map is the one around the content.
  if (light instanceof DirectionalLight)
    return fitSun(light, shadowCameras(node, mirror, MAP_SIZE, [])[0], mirror);
  const radius = Math.hypot(...sizeOf(mirror.bounds)) / 2;
  const offset = centerOf(mirror.bounds).map((value, axis) => value - node.worldMatrix[12 + axis]);
  const distance = Math.hypot(...offset);
  const far = light.distance || distance + radius * 1.01;
  // Depth is finer the farther out it starts. What lies well off the axis is nearer in depth.
  const gap = (Math.min(distance, far) - radius) * Math.cos(WIDEST_SHADOW);
  Object.assign(light.shadow.camera, { near: Math.max(Math.min(radius, far) * 2e-3, gap), far });
  light.shadow.camera.updateProjectionMatrix();
}
