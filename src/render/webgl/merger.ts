import { vec3 } from 'gl-matrix';
import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { vertexCountOf } from '../../geometry/mesh.js';
import { SceneNode } from '../../scene/node.js';
import { copyMatrixOf } from '../../scene/pose.js';
import { bake } from './bake.js';
import { type Batch, staysWithItsNode } from './batches.js';
import { flagsOf } from './drawable.js';

/** three draws this many objects quickly enough. */
const FEWEST_PARTS = 256;
const SMALL_VERTICES = 4096;
/** Keeps indices at 16 bits, and merging one again quick. */
const CLUSTER_VERTICES = 0xffff;
/** A node that changes this often, each time soon after the last, is left out of the clusters. */
const RESTLESS_CHANGES = 3;
const SOON_MILLISECONDS = 2000;

function canMerge({ part, copies }: Batch): boolean {
  const { mesh } = part;
  const small = vertexCountOf(mesh) <= SMALL_VERTICES;
  const isOfTriangles = mesh.topology === 'triangles' || mesh.topology === 'ribbons';
  return small && copies.length === 1 && isOfTriangles && !staysWithItsNode(part);
}

function clusterOf(members: Batch[]): Batch {
  const [{ part, copies }] = members;
  const origin = vec3.transformMat4([0, 0, 0], part.mesh.bounds.min, copies[0].node.worldMatrix);
  const node = new SceneNode().setPosition(origin as Vec3);
  const mesh = bake(
    members.map(({ part }) => part.mesh),
    (index) => {
      const [{ node, copy }] = members[index].copies;
      const matrix = copyMatrixOf(node, copy);
      for (let axis = 0; axis < 3; axis++) matrix[12 + axis] -= origin[axis];
      return matrix;
    },
  );
  return { part: { mesh, material: part.material }, copies: [{ node, copy: 0 }] };
}

/** A cluster's node has the flags that its members have. */
function withFlagsOf({ copies: [{ node }] }: Batch, cluster: Batch): Batch {
  const flags = {
    outlined: node.worldOutlined,
    ghosted: node.worldGhosted,
    framed: node.worldFramed,
    silhouetted: node.silhouetted,
  };
  Object.assign(cluster.copies[0].node, flags).update();
  return cluster;
}

/** Joins the small, still parts of a large assembly, since three spends microseconds on each object. */
export class Merger {
  #clusters = new Map<string, Batch>();
  /** The version of each node in a cluster, when that was made. */
  readonly #members = new Map<SceneNode, number>();
  /** The version at which each node came to its matrix. */
  readonly #places = new WeakMap<SceneNode, { version: number; matrix: Float64Array }>();
  readonly #changes = new WeakMap<SceneNode, { count: number; time: number }>();

  /** False once a part of a cluster has moved, or has changed in its flags. */
  isCurrent(): boolean {
    const time = performance.now();
    const changed: SceneNode[] = [];
    for (const [node, version] of this.#members) if (node.version !== version) changed.push(node);
    // Flags that change on many parts at once, as when they are ghosted, would leave too many objects.
    const isMany = changed.length >= FEWEST_PARTS;
    for (const node of changed) {
      if (isMany && this.#placedAt(node) !== node.version) continue;
      this.#changes.set(node, { count: this.#recentChanges(node, time) + 1, time });
    }
    return changed.length === 0;
  }

  merge(batches: Batch[]): Batch[] {
    const earlier = this.#clusters;
    this.#clusters = new Map();
    this.#members.clear();
    if (batches.filter(canMerge).length < FEWEST_PARTS) return batches;

    const time = performance.now();
    const vertices = new Map<string, number>();
    const groups = new Map<string | Batch, Batch[]>();
    for (const batch of batches) {
      const { node } = batch.copies[0];
      const { mesh, material } = batch.part;
      let key: string | Batch = batch;
      if (canMerge(batch)) {
        // Hidden and restless parts are counted too, so that the other clusters stay as they were.
        const kind = `${idOf(material)} ${mesh.topology} ${Object.keys(mesh.attributes)} ${mesh.oneSided}`;
        const before = vertices.get(kind) ?? 0;
        vertices.set(kind, before + vertexCountOf(mesh));
        if (this.#recentChanges(node, time) < RESTLESS_CHANGES) {
          this.#members.set(node, node.version);
          if (!node.worldVisible) continue;
          const run = Math.floor(before / (CLUSTER_VERTICES - SMALL_VERTICES));
          key = `${kind} ${run} ${flagsOf(node)}`;
        }
      }
      entryOf(groups, key, () => []).push(batch);
    }
    return [...groups.values()].map((members) => {
      if (members.length === 1) return members[0];
      const key = members
        .map(
          ({ part, copies: [{ node, copy }] }) =>
            `${idOf(part)} ${idOf(node)} ${this.#placedAt(node)} ${copy}`,
        )
        .join();
      return withFlagsOf(
        members[0],
        entryOf(this.#clusters, key, () => earlier.get(key) ?? clusterOf(members)),
      );
    });
  }

  #placedAt(node: SceneNode): number {
    const { version, worldMatrix } = node;
    const place = this.#places.get(node);
    if (place?.matrix.every((value, i) => value === worldMatrix[i])) return place.version;
    this.#places.set(node, { version, matrix: worldMatrix.slice() });
    return version;
  }

  #recentChanges(node: SceneNode, now: number): number {
    const changes = this.#changes.get(node);
    return changes && now - changes.time < SOON_MILLISECONDS ? changes.count : 0;
  }
}
