import { lazy } from '../../base/lazy.js';
import { BOX_SIZE, looseness, refit, type Bvh } from '../../geometry/bvh/bvh.js';
import { enterBox, traverseRay, type Segment } from '../../geometry/bvh/ray.js';
import { triangleCountOf, type Mesh } from '../../geometry/mesh.js';
import type { SceneNode } from '../node.js';
import { copyCountOf } from '../pose.js';
import { Target } from './target.js';

/** Fewer boxes are as quickly tested one by one. */
const FEWEST_FOR_BVH = 256;
/** Testing every triangle of a smaller mesh takes a few microseconds. */
const FEWEST_TRIANGLES = 128;
/** A refitted tree is built anew once a ray meets this many times as many nodes as at first. */
const MOST_LOOSENING = 2;

/** Skins may have their joints outside the tree that is picked. */
function poseVersionAround(node: SceneNode): number {
  return node.parent ? poseVersionAround(node.parent) : node.poseVersion;
}

/** Picks stay right without a BVH, so the builders come with the first pick, and may fail. */
async function buildTreesOf(meshes: Mesh[]): Promise<void> {
  if (meshes.length === 0) return;
  await (await lazy(() => import('../build-mesh-bvhs.js'))).buildMeshBvhs(meshes);
}

async function buildTreeOver(boxes: Float32Array): Promise<Bvh> {
  return (await lazy(() => import('../../geometry/bvh/background.js'))).buildBvhInBackground(boxes);
}

/** The boxes of all targets below a root, for as long as its structure stays the same. */
export class TargetIndex {
  /** Resolves once the BVHs are there. Until then, everything is tested one by one. */
  readonly ready: Promise<unknown>;

  readonly #structureVersion: number;
  readonly #targets: Target[] = [];
  readonly #boxes: Float32Array;
  #poseVersion = -1;
  #bvh: Bvh | undefined;
  #loosenessWhenBuilt = Infinity;
  /** Targets that have moved since the tree was fitted. A few are tested beside it. */
  readonly #strays = new Set<number>();

  static #all = new WeakMap<SceneNode, TargetIndex>();

  /** The root's index, brought up to date. */
  static of(root: SceneNode): TargetIndex {
    root.update();
    let index = TargetIndex.#all.get(root);
    if (index && index.#structureVersion === root.structureVersion) index.#follow();
    else TargetIndex.#all.set(root, (index = new TargetIndex(root)));
    return index;
  }

  private constructor(private readonly root: SceneNode) {
    const targets = this.#targets;
    root.traverse((node) => {
      for (const part of node.shape?.parts ?? []) {
        const copies = triangleCountOf(part.mesh) > 0 ? copyCountOf(node, part) : 0;
        for (let copy = 0; copy < copies; copy++) targets.push(new Target(node, part, copy));
      }
    });
    this.#structureVersion = root.structureVersion;
    this.#boxes = new Float32Array(targets.length * BOX_SIZE);
    this.#follow();
    const meshes = targets
      .map(({ part }) => part.mesh)
      .filter((mesh) => triangleCountOf(mesh) >= FEWEST_TRIANGLES);
    this.ready = Promise.all([this.#build(), buildTreesOf(meshes).catch(() => {})]);
  }

  /** Visits the visible targets whose boxes the segment meets. `visit` may shorten the segment. */
  traverse(segment: Segment, visit: (target: Target) => void): void {
    const targets = this.#targets;
    const boxes = this.#boxes;
    const test = (index: number): void => {
      const at = index * BOX_SIZE;
      if (enterBox(segment, boxes, at, at + 3) === Infinity) return;
      const { node } = targets[index];
      if (node.worldVisible && !node.worldGhosted) visit(targets[index]);
    };
    if (this.#bvh) {
      traverseRay(this.#bvh, segment, test);
      this.#strays.forEach(test);
    } else {
      for (let index = 0; index < targets.length; index++) test(index);
    }
  }

  #follow(): void {
    const seen = this.#poseVersion;
    this.#poseVersion = poseVersionAround(this.root);
    if (seen === this.#poseVersion) return;
    const targets = this.#targets;
    const strays = this.#strays;
    for (let index = 0; index < targets.length; index++) {
      if (!targets[index].hasMovedSince(seen)) continue;
      targets[index].place(this.#boxes, index * BOX_SIZE);
      if (strays.size < FEWEST_FOR_BVH) strays.add(index);
    }
    if (!this.#bvh || strays.size < FEWEST_FOR_BVH) return;
    this.#fit(this.#bvh);
    if (looseness(this.#bvh) > MOST_LOOSENING * this.#loosenessWhenBuilt) void this.#build();
  }

  async #build(): Promise<void> {
    if (this.#targets.length < FEWEST_FOR_BVH) return;
    this.#loosenessWhenBuilt = Infinity;
    const bvh = await buildTreeOver(this.#boxes.slice()).catch(() => undefined);
    if (!bvh) return;
    this.#loosenessWhenBuilt = looseness(bvh);
    this.#fit((this.#bvh = bvh));
  }

  #fit(bvh: Bvh): void {
    refit(bvh, this.#boxes);
    this.#strays.clear();
  }
}
