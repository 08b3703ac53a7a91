import bakedOcclusion from '../../../shaders/lighting/baked-occlusion.wgsl';
import recordShader from '../../../shaders/raster/pool-record.wgsl';
import shadeShader from '../../../shaders/raster/pool-shade.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment } from '../../gpu/fullscreen.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import { constants } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import { featureConstants } from '../gpu-scene/material-structure.js';
import { isLayered, shadingTerms } from '../gpu-scene/optional-code.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, Outputs } from '../resources.js';
import { blendedMeshState, LIST_BINDINGS, lightsOfFragments } from './blended-surfaces.js';
import { FragmentCount } from './fragment-count.js';
import { STILL_LENGTH } from './fragment-lists.js';
import { MeshPass } from './mesh-pass.js';
import { sortMergedNearestFirst } from './order.js';
import { ScratchBuffer } from './scratch-buffer.js';

type In = Inputs<'lighting' | 'color' | 'depth'>;

/** As `Node` and `NODE_MASK` in shaders/raster/pool.wgsl. */
const NODE_BYTES = 24;
const MOST_NODES = 2 ** 23;
/** Room beyond the estimate. A moving picture may have changed since it was counted. */
const HEADROOM = { moving: 1.5, still: 1.1 };
const FEWEST_NODES = 2 ** 16;

/**
 * Deferred shading for blended surfaces, where compute passes are quicker than fragment shaders.
 * One mesh pass links each pixel's fragments into a list (Yang et al., "Real-Time Concurrent Linked
 * List Construction on the GPU", 2010), and a kernel orders and shades them as the k-buffer would.
 * It takes only frames whose fragments are known to fit.
 */
export default class FragmentPool implements Pass<In, Outputs<'fragmentPool'>> {
  readonly #meshes = new MeshPass();
  readonly #count: FragmentCount;
  readonly #heads: ScratchBuffer;
  readonly #nodes: ScratchBuffer;
  /** Has room for no fragment, so that they are only counted. */
  readonly #noNodes: GPUBuffer;
  readonly #colorsIn: BindGroupCache;
  readonly #colorsOut: BindGroupCache;
  readonly #viewOnly: BindGroupCache;
  #recording?: BindGroupCache;
  #shading?: BindGroupCache;
  #shade!: Kernel;
  #store!: Kernel;

  constructor(frame: Frame) {
    const { gpu } = frame;
    this.#count = new FragmentCount(gpu);
    this.#heads = new ScratchBuffer(frame, 'fragment heads');
    this.#nodes = new ScratchBuffer(frame, 'fragment nodes');
    this.#noNodes = gpu.storageBuffer('no fragment nodes', NODE_BYTES);
    this.#colorsIn = new BindGroupCache(gpu, gpu.layout(['uniform', 'unfiltered', 'unfiltered']));
    this.#colorsOut = new BindGroupCache(gpu, gpu.layout(['rgba16float', 'rgba8unorm']));
    this.#viewOnly = new BindGroupCache(gpu, gpu.layout(['uniform']));
  }

  get bytes(): number {
    return this.#heads.bytes + this.#nodes.bytes;
  }

  plan(frame: Frame, inputs: In, pending: Pending): Outputs<'fragmentPool'> {
    const { gpu, gpuScene } = frame;
    const { lighting } = inputs;
    const shading = [
      constants({ FIRST_BINDING: lighting.kinds.length }),
      ...lighting.shader,
      ...bakedOcclusion,
    ];
    this.#recording ??= new BindGroupCache(
      gpu,
      gpu.layout([
        ...lightsOfFragments(lighting),
        ...LIST_BINDINGS,
        'fragmentWritable',
        'unfiltered',
      ]),
    );
    this.#meshes.plan(frame, pending, [...gpuScene.transparent], (variant) => ({
      ...blendedMeshState,
      shader: [
        constants({ SHADES_AT_ONCE: isLayered(variant) || variant.topology !== 'triangles' }),
        ...shading,
        ...shadingTerms(isLayered(variant)),
        ...recordShader,
      ],
      fragment: 'recordFragment',
      layout: this.#recording!.layout,
    }));

    const kinds = [...lighting.kinds, 'uniform', 'writable', 'storage', 'writable'] as const;
    this.#shading ??= new BindGroupCache(gpu, gpu.layout(kinds));
    const shader = [
      constants({ LIST_LENGTH: STILL_LENGTH }),
      featureConstants([]),
      ...shading,
      ...shadingTerms(false),
      ...shadeShader,
    ];
    const none = gpu.layout([]);
    const kernel = (name: string, ...first: GPUBindGroupLayout[]): Kernel =>
      pending.pipeline(
        gpu.pipelines.compute(shader, name, [...first, none, this.#shading!.layout]),
      );
    this.#shade = kernel('shadeNodes', this.#colorsIn.layout, none);
    this.#store = kernel('storeNodes', this.#viewOnly.layout, this.#colorsOut.layout);
    return { fragmentPool: { blend: (...given) => this.#blend(frame, inputs, ...given) } };
  }

  draw(frame: Frame): void {
    this.#count.follow(frame);
  }

  release(level: IdleLevel): void {
    if (level < Idle.RESTING) return;
    this.#heads.release();
    this.#nodes.release();
  }

  destroy(): void {
    this.release(Idle.HIDDEN);
    this.#count.destroy();
    this.#noNodes.destroy();
  }

  #blend(
    frame: Frame,
    inputs: In,
    pixels: number,
    lists: GPUBuffer,
    precedences: GPUBuffer,
  ): boolean {
    const { gpu, encoder, targets, view } = frame;
    const { lighting, color, depth } = inputs;
    const fits = this.#makeRoom(frame, pixels);
    if (!fits && !this.#count.isDue(frame, pixels)) return false;

    this.#heads.reserve(4 + 4 * targets.width * targets.height);
    const heads = this.#heads.buffer;
    const nodes = fits ? this.#nodes.buffer : this.#noNodes;
    const bindings = [...lighting.bindings(), lists, heads, precedences, nodes];
    // If a sudden move overflows the pool after all, it is the farthest fragments that are lost.
    sortMergedNearestFirst(this.#meshes.draws, frame);
    encoder.clearBuffer(heads, 0, 4);
    const pass = {
      label: 'fragment pool',
      colorAttachments: [attachment(color.mask.view, 'load')],
    };
    this.#meshes.draw(frame, pass, this.#recording!.of(...bindings, depth.view));
    this.#count.take(frame, heads, pixels);
    if (!fits) return false;

    const none = gpu.emptyGroup;
    const pool = this.#shading!.of(...bindings);
    const colorsIn = this.#colorsIn.of(view.buffer, color.light.view, color.mask.view);
    const colorsOut = this.#colorsOut.of(color.light.view, color.mask.view);
    runKernel(encoder, this.#shade, [colorsIn, none, none, pool], targets);
    runKernel(
      encoder,
      this.#store,
      [this.#viewOnly.of(view.buffer), colorsOut, none, pool],
      targets,
    );
    return true;
  }

  /** Returns whether the nodes now have room for the frame's fragments. */
  #makeRoom(frame: Frame, pixels: number): boolean {
    const fragments = this.#count.estimate(frame, pixels) ?? Infinity;
    const nodes = fragments * HEADROOM[frame.view.still ? 'still' : 'moving'] + FEWEST_NODES;
    const { maxBufferSize, maxStorageBufferBindingSize } = frame.gpu.device.limits;
    const most = Math.min(MOST_NODES * NODE_BYTES, maxBufferSize, maxStorageBufferBindingSize);
    if (nodes * NODE_BYTES > most) return false;
    this.#nodes.reserve(nodes * NODE_BYTES, most);
    return true;
  }
}
