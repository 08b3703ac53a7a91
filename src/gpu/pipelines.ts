import { idOf } from '../base/identity.js';

/** Pieces of WGSL, in any order. A piece that repeats is used once. */
export type ShaderSource = readonly string[];

/** A pipeline that compiles in the background. `value` is set before `ready` resolves. */
export interface Pipeline<Kind = GPURenderPipeline> {
  value?: Kind;
  ready: Promise<unknown>;
}

export interface RenderRecipe {
  shader: ShaderSource;
  /** By default, the triangle of common/fullscreen.wgsl. */
  vertex?: string;
  buffers?: GPUVertexBufferLayout[];
  /** Also labels the pipeline. Absent for a pipeline that writes only depth. */
  fragment?: string;
  targets?: GPUColorTargetState[];
  layouts: GPUBindGroupLayout[];
  primitive?: GPUPrimitiveState;
  depthStencil?: GPUDepthStencilState;
}

export const PREMULTIPLIED_OVER: GPUBlendState = {
  color: { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' },
};

export const ADDITIVE: GPUBlendState = {
  color: { srcFactor: 'one', dstFactor: 'one' },
  alpha: { srcFactor: 'one', dstFactor: 'one' },
};

/** Declares flags as constants. Safari has drawn nothing when given unused `override`s. */
export function constants(values: Record<string, boolean | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${name}=${value};`)
    .join('');
}

/** Pipelines by their structure, shared by everything that draws with one device. */
export class PipelineCache {
  readonly #modules = new Map<string, GPUShaderModule>();
  readonly #pipelines = new Map<string, Pipeline<unknown>>();

  constructor(private readonly device: GPUDevice) {}

  render({ shader, layouts, ...state }: RenderRecipe): Pipeline {
    const module = this.#module(shader);
    const { vertex = 'fullscreen', buffers, fragment, targets = [] } = state;
    return this.#cached([idOf(module), layouts.map(idOf), state], () =>
      this.device.createRenderPipelineAsync({
        label: fragment ?? vertex,
        layout: this.device.createPipelineLayout({ bindGroupLayouts: layouts }),
        vertex: { module, entryPoint: vertex, buffers },
        fragment: fragment ? { module, entryPoint: fragment, targets } : undefined,
        primitive: state.primitive,
        depthStencil: state.depthStencil,
      }),
    );
  }

  compute(
    shader: ShaderSource,
    entryPoint: string,
    layouts: GPUBindGroupLayout[],
  ): Pipeline<GPUComputePipeline> {
    const module = this.#module(shader);
    return this.#cached([idOf(module), layouts.map(idOf), entryPoint], () =>
      this.device.createComputePipelineAsync({
        label: entryPoint,
        layout: this.device.createPipelineLayout({ bindGroupLayouts: layouts }),
        compute: { module, entryPoint },
      }),
    );
  }

  #module(shader: ShaderSource): GPUShaderModule {
    const code = [...new Set(shader)].join('\n');
    if (!this.#modules.has(code)) this.#modules.set(code, this.device.createShaderModule({ code }));
    return this.#modules.get(code)!;
  }

  #cached<Kind>(structure: unknown[], create: () => Promise<Kind>): Pipeline<Kind> {
    const key = JSON.stringify(structure);
    if (!this.#pipelines.has(key)) {
      const pipeline: Pipeline<Kind> = { ready: create().then((made) => (pipeline.value = made)) };
      // Whoever waits for it hears of a failure; one compiled ahead of need has no such listener.
      pipeline.ready.catch(() => {});
      this.#pipelines.set(key, pipeline);
    }
    return this.#pipelines.get(key) as Pipeline<Kind>;
  }
}
