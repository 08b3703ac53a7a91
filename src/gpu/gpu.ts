import { TaosError } from '../base/errors.js';
import { PipelineCache } from './pipelines.js';
import { type Profile, profileOf } from './profile.js';

const instances = new WeakMap<GPUDevice, Gpu>();

/** A format's name stands for a storage texture that a compute shader writes. */
export type BindingKind =
  | 'uniform'
  | 'storage'
  | 'vertexStorage'
  | 'fragmentStorage'
  | 'writable'
  | 'fragmentWritable'
  | 'sampler'
  | 'point'
  | 'comparison'
  | 'texture'
  | 'cube'
  | 'layers'
  | 'unfiltered'
  | 'uint'
  | 'depthArray'
  | 'rgba8unorm'
  | 'rgba16float'
  | 'r32uint'
  | 'rgba32uint';

/** From GPUShaderStage, which does not exist where this module is loaded without WebGPU. */
const VERTEX_STAGE = 1;
const FRAGMENT_STAGE = 2;
const COMPUTE_STAGE = 4;

const BINDINGS: Record<BindingKind, Partial<GPUBindGroupLayoutEntry>> = {
  uniform: { buffer: {} },
  storage: { buffer: { type: 'read-only-storage' } },
  // A stage may bind only eight storage buffers.
  vertexStorage: { visibility: VERTEX_STAGE, buffer: { type: 'read-only-storage' } },
  fragmentStorage: { visibility: FRAGMENT_STAGE, buffer: { type: 'read-only-storage' } },
  fragmentWritable: { visibility: FRAGMENT_STAGE, buffer: { type: 'storage' } },
  writable: { visibility: COMPUTE_STAGE, buffer: { type: 'storage' } },
  sampler: { sampler: {} },
  point: { sampler: { type: 'non-filtering' } },
  comparison: { sampler: { type: 'comparison' } },
  texture: { texture: {} },
  cube: { texture: { viewDimension: 'cube' } },
  layers: { texture: { viewDimension: '2d-array' } },
  unfiltered: { texture: { sampleType: 'unfilterable-float' } },
  uint: { texture: { sampleType: 'uint' } },
  depthArray: { texture: { sampleType: 'depth', viewDimension: '2d-array' } },
  rgba8unorm: { visibility: COMPUTE_STAGE, storageTexture: { format: 'rgba8unorm' } },
  rgba16float: { visibility: COMPUTE_STAGE, storageTexture: { format: 'rgba16float' } },
  r32uint: { visibility: COMPUTE_STAGE, storageTexture: { format: 'r32uint' } },
  rgba32uint: { visibility: COMPUTE_STAGE, storageTexture: { format: 'rgba32uint' } },
};

/** A validation error: a fault of ours, or of the browser's WebGPU. */
export class GpuRejection extends Error {}

/** A device, and the small things that everyone who draws with it shares. */
export class Gpu {
  readonly pipelines: PipelineCache;
  readonly #kept = new Map<string, unknown>();

  private constructor(
    readonly device: GPUDevice,
    readonly profile: Profile,
  ) {
    this.pipelines = new PipelineCache(device);
  }

  /** The first call for a device may choose its profile, as tests do. */
  static of(device: GPUDevice, profile?: Profile): Gpu {
    if (!instances.has(device))
      instances.set(device, new Gpu(device, profile ?? profileOf(device)));
    return instances.get(device)!;
  }

  /** Creates a value once for the life of the device. */
  keep<Value>(key: string, create: () => Value): Value {
    if (!this.#kept.has(key)) this.#kept.set(key, create());
    return this.#kept.get(key) as Value;
  }

  /** Bindings are numbered in order. */
  layout(kinds: readonly BindingKind[]): GPUBindGroupLayout {
    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT | GPUShaderStage.COMPUTE;
    return this.keep(`layout ${kinds}`, () =>
      this.device.createBindGroupLayout({
        entries: kinds.map((kind, binding) => ({ binding, visibility, ...BINDINGS[kind] })),
      }),
    );
  }

  bindGroup(
    layout: GPUBindGroupLayout,
    resources: readonly (GPUBuffer | GPUSampler | GPUTextureView)[],
  ): GPUBindGroup {
    return this.device.createBindGroup({
      layout,
      entries: resources.map((resource, binding) => ({
        binding,
        resource: resource instanceof GPUBuffer ? { buffer: resource } : resource,
      })),
    });
  }

  get emptyGroup(): GPUBindGroup {
    return this.keep('empty group', () => this.bindGroup(this.layout([]), []));
  }

  /** Trilinear and clamped, unless `options` say otherwise. */
  sampler(options: GPUSamplerDescriptor = {}): GPUSampler {
    return this.keep(`sampler ${JSON.stringify(options)}`, () =>
      this.device.createSampler({
        magFilter: 'linear',
        minFilter: 'linear',
        mipmapFilter: 'linear',
        ...options,
      }),
    );
  }

  /** One zeroed texel, for a binding that is not in use. */
  blankView(format: GPUTextureFormat, dimension: GPUTextureViewDimension = '2d'): GPUTextureView {
    return this.keep(`blank ${format} ${dimension}`, () =>
      this.device
        .createTexture({
          format,
          size: [1, 1, dimension === 'cube' ? 6 : 1],
          usage: GPUTextureUsage.TEXTURE_BINDING,
        })
        .createView({ dimension }),
    );
  }

  uniformBuffer(size: number): GPUBuffer {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    return this.device.createBuffer({ size, usage });
  }

  storageBuffer(label: string, size: number): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    return this.device.createBuffer({ label, size, usage });
  }

  /** Runs `allocate` at once. Rejects if the GPU had no room for what it created, or rejected it. */
  guardMemory(allocate: () => void): Promise<void> {
    // A lack of memory is told first, since it makes what follows invalid.
    return this.#guard(['out-of-memory', 'validation'], allocate);
  }

  /** Runs `work` at once. Rejects with a `GpuRejection` if it raised a validation error. */
  validate(work: () => void): Promise<void> {
    return this.#guard(['validation'], work);
  }

  #guard(filters: GPUErrorFilter[], work: () => void): Promise<void> {
    let popped: Promise<GPUError | null>[];
    for (const filter of filters) this.device.pushErrorScope(filter);
    try {
      work();
    } finally {
      // A lost device rejects here, and is reported through `device.lost`.
      popped = filters.map(() => this.device.popErrorScope().catch(() => null));
    }
    return Promise.all(popped.reverse()).then(throwFirst);
  }
}

function throwFirst(errors: (GPUError | null)[]): void {
  const error = errors.find(Boolean);
  if (error instanceof GPUValidationError) throw new GpuRejection(error.message);
  if (error) throw new TaosError('out-of-memory', `The GPU is out of memory: ${error.message}`);
}
