import compositeShader from '../../../shaders/raster/blend-composite.wgsl';
import listShader from '../../../shaders/raster/blend-list.wgsl';
import shadeShader from '../../../shaders/raster/blend-shade.wgsl';
import type { Vec4 } from '../../base/vectors.js';
import { emptyBounds, includeBounds } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment } from '../../gpu/fullscreen.js';
import type { BindingKind } from '../../gpu/gpu.js';
import { constants, type Pipeline } from '../../gpu/pipelines.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { Frame } from '../frame.js';
import type { Draw } from '../gpu-scene/draw.js';
import { isLayered, shadingTerms } from '../gpu-scene/optional-code.js';
import type { Pending } from '../pending.js';
import type { Inputs, LightBindings } from '../resources.js';
import { BLENDED_TARGETS, SHADED_TARGETS } from '../targets.js';
import { FragmentLists } from './fragment-lists.js';
import { MeshPass } from './mesh-pass.js';
import { writePrecedences } from './precedences.js';
import { transparentAmbient, transparentLightOf } from './transparent-lighting.js';

/** As `Lists` in shaders/raster/fragment-lists.wgsl. */
const UNIFORM_LENGTH = 12;
/** What each of the three steps binds last in group 3: `lists`, `words` and `precedences`. */
export const LIST_BINDINGS: BindingKind[] = ['uniform', 'fragmentWritable', 'vertexStorage'];

/** The mesh passes write only to buffers, but a pass needs a target. */
export const blendedMeshState = {
  vertex: 'blendedVertex',
  varyings: '@interpolate(flat) precedence: u32',
  targets: [{ ...SHADED_TARGETS[1], writeMask: 0 }],
};

/** The vertex stage has no room for the lights' tables as well as the precedences. */
export function lightsOfFragments({ kinds }: LightBindings): BindingKind[] {
  return kinds.map((kind) => (kind === 'storage' ? 'fragmentStorage' : kind));
}

/** One side of the nearest glass. */
export interface Side {
  inFront: boolean;
  glass: GPUTextureView;
  /** The depth that divides the sides at a pixel without glass. */
  plane: number;
}

/**
 * Draws blended meshes in their true order at each pixel, in whatever order they come: a k-buffer.
 * One pass lists each pixel's nearest fragments. The next shades every fragment, dims it by those
 * in front and adds it to the pixel's sum. The last lays the sums over the picture.
 */
export class BlendedSurfaces {
  readonly #lister = new MeshPass();
  readonly #shader = new MeshPass();
  readonly #lists: FragmentLists;
  readonly #precedences: StorageTable;
  /** One for each side, since a frame may draw both. */
  readonly #uniforms: GPUBuffer[];
  readonly #values = new Float32Array(UNIFORM_LENGTH);
  readonly #listing: BindGroupCache;
  readonly #compositing: BindGroupCache;
  #shading?: BindGroupCache;
  #composite!: Pipeline;
  #structureVersion = -1;

  /** `slack` scales a fragment's depth before it is compared with that of what lies behind. */
  constructor(
    frame: Frame,
    private readonly slack: number,
  ) {
    const { gpu } = frame;
    this.#lists = new FragmentLists(frame);
    this.#precedences = new StorageTable(gpu, 'blended instances');
    this.#uniforms = [0, 1].map(() => gpu.uniformBuffer(UNIFORM_LENGTH * 4));
    const listing = gpu.layout(['unfiltered', 'unfiltered', ...LIST_BINDINGS]);
    this.#listing = new BindGroupCache(gpu, listing);
    this.#compositing = new BindGroupCache(gpu, gpu.layout(LIST_BINDINGS));
  }

  get draws(): Draw[] {
    return this.#lister.draws;
  }

  get bytes(): number {
    return this.#lists.memory.bytes + this.#precedences.bytes;
  }

  plan(frame: Frame, lighting: LightBindings, pending: Pending, draws: Draw[]): void {
    const { gpu } = frame;
    const lights: BindingKind[] = [...lightsOfFragments(lighting), 'fragmentStorage'];
    this.#shading ??= new BindGroupCache(gpu, gpu.layout([...lights, ...LIST_BINDINGS]));
    this.#lister.plan(frame, pending, draws, {
      ...blendedMeshState,
      shader: [constants({ FIRST_BINDING: 2 }), ...listShader],
      fragment: 'listFragment',
      layout: this.#listing.layout,
      shapeOnly: true,
    });
    this.#shader.plan(frame, pending, draws, (variant) => ({
      ...blendedMeshState,
      shader: [
        constants({ FIRST_BINDING: lights.length }),
        ...lighting.shader,
        ...shadingTerms(isLayered(variant)),
        ...transparentAmbient(lights.length - 1),
        ...shadeShader,
      ],
      fragment: 'shadeFragment',
      layout: this.#shading!.layout,
    }));
    if (draws.length === 0) return this.release();
    const none = gpu.layout([]);
    this.#composite = pending.pipeline(
      gpu.pipelines.render({
        shader: [constants({ FIRST_BINDING: 0 }), ...compositeShader],
        fragment: 'compositeFragments',
        targets: BLENDED_TARGETS,
        layouts: [none, none, none, this.#compositing.layout],
      }),
    );
  }

  /** Draws the fragments that are nearer than the depths in `behind`, or those on one side of glass. */
  draw(
    frame: Frame,
    inputs: Inputs<'lighting' | 'color', 'fragmentPool' | 'tracedLight'>,
    behind: GPUTextureView,
    side?: Side,
  ): void {
    const { gpu, gpuScene, encoder, view } = frame;
    const { lighting, color, tracedLight } = inputs;
    // The pool's shader has no binding left for traced light.
    const fragmentPool = tracedLight?.transparent ? undefined : inputs.fragmentPool;
    const bounds = emptyBounds();
    for (const draw of this.draws) {
      if (view.intersectsFrustum(draw.bounds)) includeBounds(bounds, draw.bounds);
    }
    const lists = this.#lists;
    lists.cover(frame, bounds);
    if (lists.bands.length === 0) return;

    if (this.#structureVersion !== gpuScene.structureVersion) {
      this.#structureVersion = gpuScene.structureVersion;
      writePrecedences(this.#precedences, this.draws);
    }
    const uniform = this.#uniformFor(frame, side);
    if (fragmentPool?.blend(lists.pixels, uniform, this.#precedences.buffer)) return;

    const shared = [uniform, lists.memory.buffer, this.#precedences.buffer];
    const listing = this.#listing.of(behind, side?.glass ?? behind, ...shared);
    const shading = this.#shading!.of(
      ...lighting.bindings(),
      transparentLightOf(frame, inputs),
      ...shared,
    );
    const begin = (
      pass: GPURenderPassDescriptor,
      band: Vec4,
      group: GPUBindGroup,
    ): GPURenderPassEncoder => {
      const begun = encoder.beginRenderPass(pass);
      begun.setScissorRect(...band);
      begun.setBindGroup(3, group);
      return begun;
    };
    const colorAttachments = [attachment(color.mask.view, 'load')];
    for (const band of lists.bands) {
      let pass = begin({ label: 'fragment lists', colorAttachments }, band, listing);
      this.#lister.record(frame, pass);
      pass.end();
      pass = begin({ label: 'blended surfaces', colorAttachments }, band, shading);
      this.#shader.record(frame, pass);
      pass.end();
      pass = begin(color.pass('blending'), band, this.#compositing.of(...shared));
      pass.setPipeline(this.#composite.value!);
      for (let group = 0; group < 3; group++) pass.setBindGroup(group, gpu.emptyGroup);
      pass.draw(3);
      pass.end();
    }
  }

  release(): void {
    this.#lists.memory.release();
  }

  destroy(): void {
    this.release();
    this.#precedences.destroy();
    for (const uniform of this.#uniforms) uniform.destroy();
  }

  #uniformFor({ gpu }: Frame, side?: Side): GPUBuffer {
    const { layout } = this.#lists;
    const values = this.#values;
    new Uint32Array(values.buffer).set(layout);
    values.set([this.slack, side ? (side.inFront ? 1 : -1) : 0, side?.plane ?? 0], layout.length);
    const uniform = this.#uniforms[side?.inFront ? 1 : 0];
    gpu.device.queue.writeBuffer(uniform, 0, values);
    return uniform;
  }
}
