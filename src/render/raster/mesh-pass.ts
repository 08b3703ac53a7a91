import rigid from '../../../shaders/gpu-scene/no-deform.wgsl';
import unlayered from '../../../shaders/gpu-scene/no-layers.wgsl';
import thin from '../../../shaders/raster/no-ribbons.wgsl';
import type { Topology } from '../../geometry/mesh.js';
import type { StoredGeometry } from '../../gpu/geometry-store.js';
import { constants, type Pipeline, type ShaderSource } from '../../gpu/pipelines.js';
import { bufferLayouts, vertexInput, vertexInterface } from '../../gpu/vertex-layout.js';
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
  ribbons: 'triangle-list',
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
  /** Flags of the instance table. Only instances that have them are drawn, and without any, no ghosts. */
  onlyFlagged?: number;
}

/** Where a vertex shader gets its vertices. `layout` is that of bind group 2. */
export interface VertexSource {
  shader: ShaderSource;
  buffers: GPUVertexBufferLayout[];
  layout: GPUBindGroupLayout;
}

function bufferSource({ gpu }: Frame, variant: Variant): VertexSource {
  const { attributes, merged } = variant;
  return {
    shader: [vertexInput(attributes, merged)],
    buffers: bufferLayouts(attributes, merged),
    layout: gpu.layout(isDeformed(variant) ? ['vertexStorage'] : []),
  };
}

export function ignoresMaterial({ structure }: Variant, technique: Technique): boolean {
  return Boolean(technique.shapeOnly) && structure.alphaMode === 'opaque';
}

export function meshPipeline(
  frame: Frame,
  variant: Variant,
  technique: Technique,
  source = bufferSource(frame, variant),
): Pipeline {
  const { gpu } = frame;
  const { attributes, topology, skinned, morphed } = variant;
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
        ONLY_FLAGGED: technique.onlyFlagged ?? 0,
      }),
      vertexInterface(attributes, technique.varyings),
      ...source.shader,
      materialInterface(structure),
      ...(deformed ? optionalCode.deformer!.shader : rigid),
      ...(layered ? optionalCode.layers!.material : unlayered),
      ...(topology === 'ribbons' ? optionalCode.ribbons!.default : thin),
      ...technique.shader,
    ],
    vertex: technique.vertex ?? 'meshVertex',
    buffers: source.buffers,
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
      source.layout,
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

/** GPU culling and levels of detail. `MeshPass` makes these calls for whoever hands it this. */
export interface Culling {
  adopt(meshes: MeshPass): void;
  /** Records the whole pass, or returns false. */
  drawCulled(
    meshes: MeshPass,
    descriptor: GPURenderPassDescriptor,
    group: GPUBindGroup | undefined,
    view: View,
  ): boolean;
}

/** Draws a list of draws with one technique. */
export class MeshPass {
  draws: Draw[] = [];
  /** Whether the last `draw` took levels of detail, and is due again once the picture is still. */
  coarse = false;
  readonly states = new Map<Variant, { pipeline: Pipeline; technique: Technique }>();
  #culling?: Culling;

  plan(
    frame: Frame,
    pending: Pending,
    draws: Draw[],
    technique: Technique | ((variant: Variant) => Technique),
    culling?: Culling,
  ): void {
    this.draws = draws;
    this.states.clear();
    for (const { variant } of draws) {
      if (this.states.has(variant)) continue;
      const chosen = typeof technique === 'function' ? technique(variant) : technique;
      this.states.set(variant, {
        pipeline: pending.pipeline(meshPipeline(frame, variant, chosen)),
        technique: chosen,
      });
    }
    this.#culling = culling;
    culling?.adopt(this);
  }

  /** Records those of `draws`, from `start` up to `end`, that the view might see and are not `omitted`. */
  record(
    frame: Frame,
    pass: GPURenderPassEncoder,
    view: View = frame.view,
    start = 0,
    end = this.draws.length,
    omitted?: Set<Draw>,
  ): void {
    if (start === end) return;
    const { emptyGroup } = frame.gpu;
    let last: Draw | undefined;
    let boundGroup: GPUBindGroup | undefined;
    let boundGeometry: StoredGeometry | undefined;
    let untextured = false;
    pass.setBindGroup(0, view.bindGroup);
    for (let i = start; i < end; i++) {
      const draw = this.draws[i];
      if (omitted?.has(draw) || !view.intersectsFrustum(draw.bounds)) continue;
      const { variant, binding, geometry, deformation, firstEntry } = draw;
      if (variant !== last?.variant) {
        const state = this.states.get(variant)!;
        pass.setPipeline(state.pipeline.value!);
        untextured = ignoresMaterial(variant, state.technique);
      }
      if (binding !== last?.binding) {
        const textures = view.still ? binding.group! : binding.movingGroup!;
        pass.setBindGroup(1, untextured ? emptyGroup : textures);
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
  draw(
    frame: Frame,
    descriptor: GPURenderPassDescriptor,
    group?: GPUBindGroup,
    view = frame.view,
  ): void {
    const culled = this.#culling?.drawCulled(this, descriptor, group, view) ?? false;
    this.coarse = culled && !frame.view.still;
    if (culled) return;
    const pass = frame.encoder.beginRenderPass(descriptor);
    if (group) pass.setBindGroup(3, group);
    this.record(frame, pass, view);
    pass.end();
  }
}
