import { mat4 } from 'gl-matrix';
import { entryOf } from '../../../base/maps.js';
import type { Sliced } from '../../../base/sliced.js';
import { identityMatrix, mirrors } from '../../../base/vectors.js';
import type { NodeData, PartData } from '../../../scene/model-data.js';
import type { Texture } from '../../../scene/texture.js';
import type { Capture } from '../../export/capture.js';
import { matrixOf } from '../../export/transforms.js';
import { MeshWriter } from './meshes.js';
import { Prim } from './prim.js';
import { Skeleton } from './skeleton.js';
import type { Surface } from './surface.js';
import { FRAMES_PER_SECOND, POSE_LENGTH, sampleTimeline, type Timeline } from './timeline.js';

/** Quick Look draws neither lines nor points. */
export function shownParts({ meshes }: Capture, { mesh }: NodeData): PartData[] {
  return meshes[mesh!]?.parts.filter((part) => part.mesh.topology === 'triangles') ?? [];
}

/** The nodes that are not hidden now, each after its parent. */
export function shownNodes({ nodes, scenes }: Capture): number[] {
  const shown: number[] = [];
  const visit = (index: number): void => {
    if (nodes[index].hidden) return;
    shown.push(index);
    nodes[index].children.forEach(visit);
  };
  scenes[0].nodes.forEach(visit);
  return shown;
}

function setMatrix(prim: Prim, matrix: number[]): void {
  prim.set('matrix4d', 'xformOp:transform', matrix);
  prim.setUniform('token[]', 'xformOpOrder', ['xformOp:transform']);
}

/** Three operations, since a reader would blend sampled matrices number by number. */
function setPoses(prim: Prim, node: NodeData, poses: Float64Array, { times }: Timeline): void {
  const operations = [
    ['float3', 'xformOp:translate', 0, node.position ?? [0, 0, 0]],
    ['quatf', 'xformOp:orient', 3, node.rotation ?? [0, 0, 0, 1]],
    ['float3', 'xformOp:scale', 7, node.scale ?? [1, 1, 1]],
  ] as const;
  for (const [type, name, first, now] of operations) {
    const values = Array.from(times, (_, step) => {
      const start = step * POSE_LENGTH + first;
      return poses.subarray(start, start + now.length);
    });
    prim.set(type, name, now, { samples: { times, values } });
  }
  prim.setUniform(
    'token[]',
    'xformOpOrder',
    operations.map(([, name]) => name),
  );
}

/** The stage as prims, with its metadata as the properties of the topmost. */
export function* buildLayer(
  data: Capture,
  surfaces: Surface[],
  pathOf: (map: Texture) => string,
): Sliced<Prim> {
  const { nodes, meshes, skins } = data;
  const timeline = yield* sampleTimeline(data);
  const layer = new Prim();
  const root = layer.add('Xform', 'Root');
  const writer = new MeshWriter(surfaces, root.add('Scope', 'Materials'), pathOf);
  const parents = new Int32Array(nodes.length).fill(-1);
  nodes.forEach(({ children }, index) => children.forEach((child) => (parents[child] = index)));

  // Made when first needed, which leaves out the nodes that hold nothing to draw.
  const xforms = new Map([[-1, root]]);
  const xformOf = (index: number): Prim =>
    entryOf(xforms, index, () => {
      const node = nodes[index];
      const prim = xformOf(parents[index]).add('Xform', node.name);
      const poses = timeline.poses.get(index);
      if (poses) setPoses(prim, node, poses, timeline);
      else if (node.matrix ?? node.position ?? node.rotation ?? node.scale)
        setMatrix(prim, matrixOf(node));
      return prim;
    });

  const skeletons = new Map<object, Skeleton>();
  const mirroring = new Set<number>();
  for (const index of shownNodes(data)) {
    const node = nodes[index];
    if (mirrors(matrixOf(node)) !== mirroring.has(parents[index])) mirroring.add(index);
    const parts = shownParts(data, node);
    if (parts.length === 0) continue;
    const { name, morphNames } = meshes[node.mesh!];
    const { skin, instances, morphWeights } = node;
    const weights = instances ? undefined : timeline.weights.get(index);
    if (skin !== undefined || weights) {
      // Blend shapes need a skeleton, so a node without one is its own joint.
      const own = { joints: [index], inverseBindMatrices: Float32Array.from(identityMatrix()) };
      const used = skins[skin!] ?? own;
      const skeleton = entryOf(
        skeletons,
        used,
        () => new Skeleton(root, data, parents, used, timeline),
      );
      for (const part of parts) {
        const baking = { weights: weights ? undefined : morphWeights, deforms: true };
        const [prim, mesh] = yield* writer.write(skeleton.root, node.name || name, part, baking);
        skeleton.bind(prim, mesh, used !== own, weights, morphNames);
      }
      continue;
    }
    for (let at = 0; at < (instances?.length ?? 1); at += 16) {
      const matrix = instances ? [...instances.subarray(at, at + 16)] : identityMatrix();
      const mirrored = mirrors(matrix) !== mirroring.has(index);
      // Mirrors the mirror image back.
      if (mirrored) mat4.scale(matrix, matrix, [-1, 1, 1]);
      for (const part of parts) {
        const baking = { weights: morphWeights, mirrored };
        const [prim] = yield* writer.write(xformOf(index), name, part, baking);
        if (instances || mirrored) setMatrix(prim, matrix);
      }
    }
  }
  for (const skeleton of skeletons.values()) skeleton.animate();

  layer.set('token', 'defaultPrim', root.name);
  layer.set('token', 'upAxis', 'Y');
  layer.set('double', 'metersPerUnit', 1);
  if (timeline.times.length > 0) {
    layer.set('double', 'startTimeCode', 0);
    layer.set('double', 'endTimeCode', timeline.times.at(-1));
    layer.set('double', 'timeCodesPerSecond', FRAMES_PER_SECOND);
  }
  return layer;
}
