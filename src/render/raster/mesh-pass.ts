import rigid from '../../../shaders/gpu-scene/no-deform.wgsl';
import unlayered from '../../../shaders/gpu-scene/no-layers.wgsl';
import type { Topology } from '../../geometry/mesh.js';
import type { StoredGeometry } from '../../gpu/geometry-store.js';
import { constants, type Pipeline, type ShaderSource } from '../../gpu/pipelines.js';
import { bufferLayouts, vertexInterface } from '../../gpu/vertex-layout.js';
import { createMaterial } from '../../scene/material.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import { type View, viewLayout } from '../view.js';
import { SOLID_ALPHA } from '../../scene/material.js';
import type { Draw, Variant } from '../gpu-scene/draw.js';
import { materialInterface } from '../gpu-scene/material-interface.js';
import { structureOf } from '../gpu-scene/material-structure.js';
import { materialLayout } from '../gpu-scene/materials.js';
import { isDeformed, isLayered, optionalCode } from '../gpu-scene/optional-code.js';

const PRIMITIVES: Record<Topology, GPUPrimitiveTopology> = {
  triangles: 'triangle-list',
  lines: 'line-list',
  points: 'point-list',
};

const PLAIN = structureOf(createMaterial(), { forward: false, isUsable: () => true });

/** What a pass does with meshes. Its shader includes raster/fragment.wgsl. */
export interface Technique {
  shader: ShaderSource;
  /** `meshVertex` by default. Another may pass on one more value, declared in `varyings`. */
  vertex?: string;
  varyings?: string;
  fragment?: string;
  targets?: GPUColorTargetState[];
  depthStencil?: GPUDepthStencilState;
  /** Of bind group 3, which the pass sets itself. */
  layout?: GPUBindGroupLayout;
  /** By default, back faces unless the material is double-sided. */
  cullMode?: GPUCullMode;
  /** Only the shape matters, so that all opaque materials can share one pipeline. */
  shapeOnly?: boolean;
}

function ignoresMaterial({ structure }: Variant, technique: Technique): boolean {
  return Boolean(technique.shapeOnly) && structure.alphaMode === 'opaque';
}

export function meshPipeline(frame: Frame, variant: Variant, technique: Technique): Pipeline {
  const { gpu } = frame;
  const { attributes, merged, topology, skinned, morphed } = variant;
  const structure = ignoresMaterial(variant, technique) ? PLAIN : variant.structure;
  const deformed = isDeformed(variant);
  const layered = !technique.shapeOnly && isLayered(variant);
  const triangles = topology === 'triangles';
  const { cullMode = variant.structure.doubleSided ? 'none' : 'back' } = technique;
  return gpu.pipelines.render({
    shader: [
      constants({
        TRIANGLES: triangles,
        SKINNED: skinned,
        MORPHED: morphed,
        SECTION: frame.section !== null,
        SOLID_ALPHA,
      }),
      vertexInterface(attributes, merged, technique.varyings),
      materialInterface(structure),
      ...(deformed ? optionalCode.deformer!.shader : rigid),
      ...(layered ? optionalCode.layers!.material : unlayered),
      ...technique.shader,
    ],
    vertex: technique.vertex ?? 'meshVertex',
    buffers: bufferLayouts(attributes, merged),
    fragment: technique.fragment,
    targets: technique.targets,
    depthStencil: technique.depthStencil,
    primitive: {
      topology: PRIMITIVES[topology],
      cullMode: triangles ? cullMode : 'none',
      frontFace: variant.mirrored ? 'cw' : 'ccw',
    },
    layouts: [
      viewLayout(gpu),
      materialLayout(gpu, structure),
      gpu.layout(deformed ? ['vertexStorage'] : []),
      ...(technique.layout ? [technique.layout] : []),
    ],
  });
}

function bindGeometry(pass: GPURenderPassEncoder, geometry: StoredGeometry): void {
  const { streams, indices, indexFormat } = geometry;
  for (let slot = 0; slot < streams.length; slot++) {
    const { buffer, offset, bytes } = streams[slot];
    pass.setVertexBuffer(slot, buffer, offset, bytes);
  }
  if (indices) pass.setIndexBuffer(indices.buffer, indexFormat, indices.offset, indices.bytes);
}

/** Draws a list of draws with one technique. */
export class MeshPass {
  draws: Draw[] = [];
  readonly #states = new Map<Variant, { pipeline: Pipeline; ignoresMaterial: boolean }>();

  plan(
    frame: Frame,
    pending: Pending,
    draws: Draw[],
    technique: Technique | ((variant: Variant) => Technique),
  ): void {
    this.draws = draws;
    this.#states.clear();
    for (const { variant } of draws) {
      if (this.#states.has(variant)) continue;
      const chosen = typeof technique === 'function' ? technique(variant) : technique;
      this.#states.set(variant, {
        pipeline: pending.pipeline(meshPipeline(frame, variant, chosen)),
        ignoresMaterial: ignoresMaterial(variant, chosen),
      });
    }
  }

  /** Records those of `draws`, from `start` up to `end`, that the view might see. */
  record(
    frame: Frame,
    pass: GPURenderPassEncoder,
    view: View = frame.view,
    start = 0,
    end = this.draws.length,
  ): void {
    if (start === end) return;
    const { emptyGroup } = frame.gpu;
    let last: Draw | undefined;
    let boundGroup: GPUBindGroup | undefined;
    let boundGeometry: StoredGeometry | undefined;
    let ignoresMaterial = false;
    pass.setBindGroup(0, view.bindGroup);
    for (let i = start; i < end; i++) {
      const draw = this.draws[i];
      if (!view.intersectsFrustum(draw.bounds)) continue;
      const { variant, binding, geometry, deformation, firstEntry } = draw;
      if (variant !== last?.variant) {
        const state = this.#states.get(variant)!;
        pass.setPipeline(state.pipeline.value!);
        ignoresMaterial = state.ignoresMaterial;
      }
      if (binding !== last?.binding) {
        const textures = view.still ? binding.group! : binding.movingGroup!;
        pass.setBindGroup(1, ignoresMaterial ? emptyGroup : textures);
      }
      const instanceCount = variant.merged ? 1 : draw.entryCount;
      const { pieces } = geometry;
      for (let piece = 0; piece < (pieces?.length ?? 1); piece++) {
        const group = deformation?.[piece] ?? emptyGroup;
        if (group !== boundGroup) pass.setBindGroup(2, (boundGroup = group));
        const stored = pieces?.[piece] ?? geometry;
        if (stored !== boundGeometry) bindGeometry(pass, (boundGeometry = stored));
        const { indices, cornerCount } = stored;
        if (indices) pass.drawIndexed(cornerCount, instanceCount, 0, 0, firstEntry);
        else pass.draw(cornerCount, instanceCount, 0, firstEntry);
        frame.draws++;
        if (variant.topology === 'triangles') frame.triangles += (cornerCount / 3) * instanceCount;
      }
      last = draw;
    }
  }

  /** Records a whole pass. `group` is bind group 3. */
  draw(frame: Frame, descriptor: GPURenderPassDescriptor, group?: GPUBindGroup, view?: View): void {
    const pass = frame.encoder.beginRenderPass(descriptor);
    if (group) pass.setBindGroup(3, group);
    this.record(frame, pass, view);
    pass.end();
  }
}
