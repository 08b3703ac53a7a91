import casterShader from '../../../shaders/lighting/shadow-caster.wgsl';
import shadowsShader from '../../../shaders/lighting/shadows.wgsl';
import { isEmpty } from '../../geometry/bounds.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { Camera } from '../../scene/camera.js';
import type { SceneNode } from '../../scene/node.js';
import { isGlass, type Variant } from '../gpu-scene/draw.js';
import { MeshPass, type Technique } from '../raster/mesh-pass.js';
import type { Frame } from '../frame.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, Outputs } from '../resources.js';
import { DEPTH_FORMAT, depthAttachment, depthState } from '../targets.js';
import { View } from '../view.js';
import { Watch } from '../../base/watch.js';
import { LIGHT_LENGTH, SHADOW_FIELD } from '../gpu-scene/light-packer.js';
import { cascadesFor, type Sphere } from './cascades.js';
import { shadowCameras, shadowMapCount } from './shadow-cameras.js';

type In = Inputs<never, 'culling'>;

/** As `ShadowMap` in shaders/lighting/shadows.wgsl. */
const MAP_LENGTH = 20;
const MOST_MAPS = 96;
const CASCADES = 3;

/** The more maps, the smaller each, which holds their memory to 32 MB, or 80 MB with cascades, for up to 32 of them. */
function mapSize(count: number, cascades: number, largest: number): number {
  return count <= 2 + cascades ? largest : count <= 8 ? 1024 : 512;
}

/** The shadow maps of punctual lights. A light's maps are redrawn only when they would differ. */
export default class ShadowMaps implements Pass<In, Outputs<'shadowMaps'>> {
  readonly shader = shadowsShader;
  maps?: GPUTextureView;
  readonly #table: StorageTable;
  #texture?: RenderTexture;
  readonly #casters = new MeshPass();
  readonly #views: View[] = [];
  /** For each map: of its light and the scene, and of its camera. */
  #watches: [Watch, Watch][] = [];
  /** Some map was drawn with levels of detail, in a moving frame. */
  #isCoarse = false;

  constructor({ gpu }: Frame) {
    this.#table = new StorageTable(gpu, 'shadow maps');
    this.#table.reserve(MOST_MAPS * MAP_LENGTH);
  }

  get table(): GPUBuffer {
    return this.#table.buffer;
  }

  get bytes(): number {
    return this.#table.bytes + (this.#texture?.bytes ?? 0);
  }

  plan(frame: Frame, { culling }: In, pending: Pending): Outputs<'shadowMaps'> {
    const casters = frame.gpuScene.draws.filter(
      ({ variant }) => variant.topology === 'triangles' && !isGlass(variant.structure),
    );
    const techniqueOf = ({ structure }: Variant): Technique => ({
      shader: casterShader,
      fragment: structure.alphaMode !== 'opaque' || frame.section ? 'castShadow' : undefined,
      depthStencil: depthState(true),
      cullMode: 'none',
      shapeOnly: true,
    });
    this.#casters.plan(frame, pending, casters, techniqueOf, culling);
    return { shadowMaps: this };
  }

  draw(frame: Frame): void {
    const { gpuScene, camera, view, warn } = frame;
    const { nodes, table } = gpuScene.lights;
    const aspect = (view.size[0] / view.tile[2]) * (view.tile[3] / view.size[1]);
    const hasSun = nodes.some(({ light }) => light!.shadow && light!.type === 'directional');
    const cascades = hasSun
      ? cascadesFor({ camera, aspect }, gpuScene.subjectBounds, CASCADES)
      : [];
    let count = 0;
    for (let i = 0; i < nodes.length; i++) {
      const casts = nodes[i].light!.shadow && !isEmpty(gpuScene.bounds);
      let wanted = casts ? shadowMapCount(nodes[i], gpuScene, cascades) : 0;
      if (count + wanted > MOST_MAPS) {
        const message = `The lights need more than ${MOST_MAPS} shadow maps (a point light takes six), so the last of them cast no shadow.`;
        warn({ code: 'shadow-dropped', message });
        wanted = 0;
      }
      const field = i * LIGHT_LENGTH + SHADOW_FIELD;
      const first = wanted > 0 ? count + 1 : 0;
      if (table.floats[field] !== first) table.touch(field, 1);
      table.floats[field] = first;
      count += wanted;
    }
    if (count === 0) return;

    this.#allocate(
      frame,
      count,
      mapSize(count, cascades.length, frame.gpu.profile.largestShadowMap),
    );
    if (this.#isCoarse && frame.view.still) [this.#watches, this.#isCoarse] = [[], false];
    for (let i = 0; i < nodes.length; i++) {
      const first = table.floats[i * LIGHT_LENGTH + SHADOW_FIELD] - 1;
      if (first >= 0) this.#updateMaps(frame, nodes[i], first, cascades);
    }
    this.#table.upload();
  }

  release(level: IdleLevel): void {
    if (level === Idle.HIDDEN) this.#releaseMaps();
  }

  #releaseMaps(): void {
    this.#texture?.destroy();
    this.#texture = this.maps = undefined;
    this.#watches = [];
  }

  destroy(): void {
    this.#releaseMaps();
    this.#table.destroy();
    this.#views.forEach((view) => view.destroy());
  }

  #allocate({ targets }: Frame, layers: number, width: number): void {
    const held = this.#texture?.texture;
    if (held?.depthOrArrayLayers === layers && held.width === width) return;
    this.#releaseMaps();
    const shape = { format: DEPTH_FORMAT, width, height: width, layers } as const;
    this.#texture = targets.create('shadow maps', shape);
    this.maps = this.#texture.texture.createView({ dimension: '2d-array' });
  }

  #isStale({ gpuScene, section }: Frame, node: SceneNode, first: number): boolean {
    const { type, outerAngle, range } = node.light!;
    const [watch] = this.#watchesOf(first);
    watch.see(gpuScene.version).see(gpuScene.lights.nodes.length).see(node).see(node.version);
    return watch.see(type).see(outerAngle).see(range).seeEach(section).changed();
  }

  #watchesOf(layer: number): [Watch, Watch] {
    return (this.#watches[layer] ??= [new Watch(), new Watch()]);
  }

  #updateMaps(frame: Frame, node: SceneNode, first: number, cascades: Sphere[]): void {
    const stale = this.#isStale(frame, node, first);
    if (!stale && (node.light!.type !== 'directional' || cascades.length === 0)) return;
    const cameras = shadowCameras(node, frame.gpuScene, this.#texture!.texture.width, cascades);
    cameras.forEach((camera, face) => {
      const [ofLight, ofCamera] = this.#watchesOf(first + face);
      // These layers may have been another light's.
      if (face > 0) ofLight.force();
      const moved = ofCamera.seeEach(camera.position).seeEach(Object.values(camera.lens)).changed();
      if (stale || moved) this.#drawMap(frame, camera, first + face, face < cameras.length - 1);
    });
  }

  #drawMap(frame: Frame, camera: Camera, layer: number, hasMore: boolean): void {
    const texture = this.#texture!;
    const size = texture.texture.width;
    const view = (this.#views[layer] ??= new View(frame.gpu, frame.gpuScene));
    view.update(camera, size, size, frame.section);
    const texel = 2 / (view.projection[5] * size);
    this.#table.floats.set(view.viewProjection, layer * MAP_LENGTH);
    this.#table.floats.set([texel, Number(hasMore)], layer * MAP_LENGTH + 16);
    this.#table.touch(layer * MAP_LENGTH, MAP_LENGTH);
    const depthStencilAttachment = depthAttachment(texture.slice(0, layer));
    const pass = { label: 'shadow map', colorAttachments: [], depthStencilAttachment };
    this.#casters.draw(frame, pass, undefined, view);
    this.#isCoarse ||= this.#casters.coarse;
  }
}
