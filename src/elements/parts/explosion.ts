import { mat4, vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import { identityMatrix, type Matrix, type Vec3 } from '../../base/vectors.js';
import { centerOf, includeBounds, isEmpty, type Bounds } from '../../geometry/bounds.js';
import { boundsOfParts, nearestPair } from '../../scene/nearest-part.js';
import type { SceneNode } from '../../scene/node.js';
import { skinOf } from '../../scene/pose.js';
import { reducedMotionQuery } from '../viewer/dom.js';
import type { Changed } from '../viewer/update-order.js';
import type { Viewer } from '../viewer/viewer.js';
import { loadedNodesOf } from './loaded-nodes.js';

/** At each fork of the tree, parts move this much less, so that a subassembly stays a group. */
const DAMPING = 0.7;
/** The time constant of the easing. */
const SECONDS = 0.08;
const REST = 1e-3;
/** While the amount keeps changing, framing gets about this share of the time. */
const FRAMING_SHARE = 0.2;

/** A point that moves with a part, and how far that had been moved when the point was on it. */
interface Rider {
  node: SceneNode;
  start: Vec3;
}

const linearPartOf = ({ worldMatrix }: SceneNode): Matrix => [...worldMatrix].fill(0, 12, 15);

/** How far the shifts of a node and those above it have moved it, in scene space. */
export function displacementOf(node: SceneNode): Vec3 {
  const sum: Vec3 = [0, 0, 0];
  for (let each = node; each.parent; each = each.parent) {
    if (each.shift)
      vec3.add(sum, sum, vec3.transformMat4([0, 0, 0], each.shift, linearPartOf(each.parent)));
  }
  return sum;
}

/** A skin follows its joints, and so takes no part. */
function ownBoundsOf(node: SceneNode): Bounds {
  return boundsOfParts(node, node.shape?.parts.filter((part) => !skinOf(node, part)) ?? []);
}

/** Moves each subassembly away from the middle of the one above it, and each part likewise. */
export class Explosion {
  readonly #viewer: Viewer;
  /** For each node of the assembly's tree, its shift at an amount of 1. */
  #paths = new Map<SceneNode, Vec3>();
  #riders = new WeakMap<Vec3, Partial<Rider>>();
  #structureVersion = -1;
  #amount = 0;
  #framedAmount = 0;
  #nextFraming = 0;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.stage.carry = (out, point) => this.#carry(out, point);
    if (!viewer.stage.loaded) this.modelChanged();
  }

  update(changed: Changed): void {
    if (changed('explode') && !this.#viewer.stage.loaded) this.modelChanged();
  }

  /** A new model is apart from its first picture on. */
  modelChanged(): void {
    const { stage, camera } = this.#viewer;
    this.#amount = this.#framedAmount = stage.values.explode;
    camera.framing.exploded = this.#amount > 0;
    this.#followTree();
    this.#shift(this.#amount);
    stage.reframe();
  }

  /** Returns true while the parts, or the camera, have yet to arrive. */
  advance(seconds: number): boolean {
    const { stage } = this.#viewer;
    const goal = stage.values.explode;
    if (goal === 0 && this.#amount === 0 && this.#framedAmount === 0) return false;
    if (this.#followTree()) stage.reframe();
    if (goal !== this.#framedAmount && performance.now() >= this.#nextFraming) this.#frame(goal);
    if (goal !== this.#amount) {
      const eases = stage.visible && !reducedMotionQuery().matches;
      const left = eases ? (this.#amount - goal) * Math.exp(-seconds / SECONDS) : 0;
      this.#shift((this.#amount = goal + (Math.abs(left) < REST ? 0 : left)));
    }
    return goal !== this.#amount || goal !== this.#framedAmount;
  }

  #shift(amount: number): void {
    for (const [node, path] of this.#paths) {
      if (path.some(Boolean))
        node.shift = amount ? (vec3.scale([0, 0, 0], path, amount) as Vec3) : null;
    }
  }

  /** Has the camera ease to where it holds the parts once they have arrived. */
  #frame(amount: number): void {
    const { camera } = this.#viewer;
    const start = performance.now();
    const view = [...camera.orbit.current];
    this.#framedAmount = amount;
    camera.framing.exploded = amount > 0;
    this.#shift(amount);
    camera.follow(false);
    this.#shift(this.#amount);
    Object.assign(camera.orbit.current, view);
    this.#nextFraming = start + (performance.now() - start) / FRAMING_SHARE;
  }

  /** Returns whether nodes have come or gone. */
  #followTree(): boolean {
    const { content } = this.#viewer.stage;
    if (content.structureVersion === this.#structureVersion) return false;
    this.#structureVersion = content.structureVersion;
    const tree = this.#tree();
    if (tree.size === this.#paths.size && [...tree.keys()].every((node) => this.#paths.has(node)))
      return false;
    this.#shift(0);
    this.#plan(tree);
    this.#shift(this.#amount);
    this.#riders = new WeakMap();
    return true;
  }

  /** The nodes that are taken apart, each with its children. An element that rides on a part stays on it. */
  #tree(): Map<SceneNode, SceneNode[]> {
    const { stage } = this.#viewer;
    const loaded = loadedNodesOf(stage);
    const tree = new Map<SceneNode, SceneNode[]>();
    const visit = (node: SceneNode): void => {
      const children = node.children.filter(
        (child) => child.framed && !child.decoration && (loaded.has(child) || !loaded.has(node)),
      );
      tree.set(node, children);
      children.forEach(visit);
    };
    visit(stage.content);
    return tree;
  }

  #plan(tree: Map<SceneNode, SceneNode[]>): void {
    const { content } = this.#viewer.stage;
    content.update();
    const boxes = new Map<SceneNode, Bounds>();
    for (const [node, children] of [...tree].reverse()) {
      const bounds = ownBoundsOf(node);
      for (const child of children) includeBounds(bounds, boxes.get(child)!);
      boxes.set(node, bounds);
    }
    this.#paths = new Map([...tree.keys()].map((node) => [node, [0, 0, 0]]));
    const spread = (node: SceneNode, strength: number): void => {
      const children = tree.get(node)!.filter((child) => !isEmpty(boxes.get(child)!));
      const toLocal = children.length > 0 && mat4.invert(identityMatrix(), linearPartOf(node));
      if (!toLocal) return;
      for (const child of children) {
        const path = vec3.subtract(
          this.#paths.get(child)!,
          centerOf(boxes.get(child)!),
          centerOf(boxes.get(node)!),
        );
        vec3.transformMat4(path, vec3.scale(path, path, strength), toLocal);
        spread(child, children.length > 1 ? strength * DAMPING : strength);
      }
    };
    spread(content, 1);
  }

  #carry(out: Vec3, point: Vec3): void {
    if (this.#amount === 0 && !this.#riders.has(point)) return;
    this.#viewer.stage.content.update();
    const { node, start } = entryOf(this.#riders, point, () => this.#riderAt(point) ?? {});
    if (node) vec3.add(out, out, vec3.subtract([0, 0, 0], displacementOf(node), start!));
  }

  /** The point may be on the assembled model, or have been picked on the parts as they are now. */
  #riderAt(given: Vec3): Rider | undefined {
    const shaped = [...this.#paths.keys()].filter(({ shape }) => shape);
    if (shaped.length < 2) return undefined;
    const pairs = shaped.flatMap((node) => {
      const moved = displacementOf(node);
      return [
        { node, point: vec3.add([0, 0, 0], given, moved) as Vec3, start: [0, 0, 0] as Vec3 },
        { node, point: given, start: moved },
      ];
    });
    return nearestPair(pairs);
  }
}
