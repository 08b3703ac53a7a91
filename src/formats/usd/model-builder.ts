// Walks a composed stage, and makes a node of each prim that can be seen.
import type { Sliced } from '../../base/sliced.js';
import type { ModelData, NodeData } from '../../scene/model-data.js';
import { lensOf } from './cameras.js';
import { Gprims, isGprim } from './geometry/gprims.js';
import { SHAPES } from './geometry/shapes.js';
import type { Layer } from './layer-stacks.js';
import { asNumber, fieldOf } from './layer.js';
import { animateBlendShapes, readBlendShapes } from './motion/blend-shapes.js';
import {
  addRig,
  animationOf,
  jointOrderOf,
  skeletonOf,
  skinOf,
  type Rig,
} from './motion/skeletons.js';
import { readSkinWeights } from './motion/skin-weights.js';
import { Timeline } from './motion/timeline.js';
import { identityTrs } from './motion/trs.js';
import { animateOps, keysOf, shears } from './motion/xform-tracks.js';
import { isTrs, matrixAt, poseAt, readXformOps, type XformOp } from './motion/xform.js';
import { NodeTree } from './node-tree.js';
import { nestCopies, PointInstancer } from './point-instancer.js';
import { Looks } from './shading/looks.js';
import type { Surface } from './shading/surface.js';
import type { Prim, Stage } from './stage.js';

/** USD's unit, where a file names none, is the centimetre. */
const DEFAULT_METERS_PER_UNIT = 0.01;
const NOT_IN_SPACE = /^(Material|Shader|NodeGraph|GeomSubset|SkelAnimation|BlendShape|Render\w+)$/;
const NOT_DRAWN = /^(NurbsPatch|Volume|TetMesh)$/;

/** A model without its materials, and the surface from which to make each. */
export interface UsdModel {
  model: ModelData;
  surfaces: Surface[];
}

/** What a prim takes from those above it. */
interface Inherited {
  parent?: number;
  purpose: string;
  isHidden: boolean;
  inSkelRoot: boolean;
  /** Below a still point instancer: the matrix of each copy, relative to `parent`. */
  copies?: Float32Array;
  /** Each moving instance has its own. */
  rigs: Map<Prim, Rig>;
}

type Visit = [Prim, Inherited];

export class ModelBuilder {
  readonly #model: ModelData;
  readonly #tree: NodeTree;
  readonly #timeline: Timeline;
  readonly #looks = new Looks();
  readonly #gprims: Gprims;
  /** A mesh may come before its skeleton, so skins are made last. */
  readonly #skinning: (() => void)[] = [];

  constructor(
    private readonly stage: Stage,
    { root: { fields }, timeCodesPerSecond }: Layer,
    /** Besides the default one. */
    private readonly purpose: string,
  ) {
    const { reading } = stage;
    const [start, end, unit] = ['startTimeCode', 'endTimeCode', 'metersPerUnit'].map((name) =>
      asNumber(fieldOf(fields, name)),
    );
    this.#tree = new NodeTree(reading);
    this.#timeline = new Timeline(reading, timeCodesPerSecond, start, end);
    this.#model = {
      ...reading.emptyModel(),
      nodes: this.#tree.nodes,
      scenes: [{ name: '', nodes: this.#tree.roots }],
      space: {
        metersPerUnit: unit! > 0 ? unit! : DEFAULT_METERS_PER_UNIT,
        upAxis: fieldOf(fields, 'upAxis') === 'Z' ? 'z' : 'y',
      },
    };
    this.#gprims = new Gprims(this.#model.meshes, this.#looks);
  }

  *build(): Sliced<UsdModel> {
    const top = { purpose: 'default', isHidden: false, inSkelRoot: false, rigs: new Map() };
    const pending = this.#childrenOf(this.stage.root, top).reverse();
    for (let next; (next = pending.pop());) {
      for (const visit of this.#visit(...next).reverse()) pending.push(visit);
      yield;
    }
    for (const addSkin of this.#skinning) addSkin();
    this.#model.clips = this.#timeline.clips('Animation');
    return { model: this.#model, surfaces: this.#looks.surfaces };
  }

  #childrenOf(prim: Prim, inherited: Inherited): Visit[] {
    const visits: Visit[] = [];
    for (const child of prim.children.values()) {
      if (!NOT_IN_SPACE.test(child.type) && child.isDefined) visits.push([child, inherited]);
    }
    return visits;
  }

  /** Gives the prims to visit next. */
  #visit(prim: Prim, above: Inherited): Visit[] {
    const { ops, resets } = readXformOps(prim);
    const here: Inherited = {
      ...above,
      purpose: prim.text('purpose') ?? above.purpose,
      isHidden: above.isHidden || prim.text('visibility') === 'invisible',
      inSkelRoot: above.inSkelRoot || prim.type === 'SkelRoot',
    };
    let index: number;
    if (above.copies) {
      index = this.#tree.add(prim.name, above.parent);
      if (ops.length > 0)
        here.copies = nestCopies(prim, above.copies, matrixAt(ops, this.stage.restTime));
    } else index = this.#place(prim, ops, resets ? undefined : above.parent);
    here.parent = index;
    const node = this.#tree.nodes[index];
    if (resets && above.isHidden) node.hidden = true;
    this.#addVisibility(prim, node, index);

    const isShown = here.purpose === 'default' || here.purpose === this.purpose;
    if (prim.type === 'PointInstancer') return isShown ? this.#instancesOf(prim, here) : [];
    if (isShown && isGprim(prim)) this.#addGprim(prim, node, here);
    else if (prim.type === 'Skeleton') {
      here.rigs.set(prim, addRig(prim, index, this.#tree, this.#timeline));
    } else if (prim.type === 'Camera' && !here.copies) {
      const lens = lensOf(prim, this.#model.space!.metersPerUnit);
      node.camera = this.#model.cameras.push({ name: prim.name, lens }) - 1;
    } else if (NOT_DRAWN.test(prim.type)) prim.warn(`a ${prim.type} is not drawn`);
    return this.#childrenOf(prim, here);
  }

  /** Adds a prim's node, with its transform and that transform's tracks. */
  #place(prim: Prim, ops: XformOp[], parent: number | undefined, name = prim.name): number {
    const { restTime } = this.stage;
    if (ops.length === 0) return this.#tree.add(name, parent);
    const keys = keysOf(ops, this.#timeline);
    if (keys.length === 0) {
      const transform = isTrs(ops) ? poseAt(ops, restTime) : { matrix: matrixAt(ops, restTime) };
      return this.#tree.add(name, parent, transform);
    }
    if (shears(ops, keys)) {
      // A node cannot shear as it moves, but a chain of nodes can.
      for (const op of ops.slice(0, -1)) parent = this.#place(prim, [op], parent, '');
      if (ops.length > 1) return this.#place(prim, ops.slice(-1), parent);
      prim.warn('the shear of an animated matrix is lost');
    }
    const rest = poseAt(ops, restTime);
    const index = this.#tree.add(name, parent, rest);
    animateOps(ops, index, rest, this.#timeline);
    return index;
  }

  #addVisibility(prim: Prim, node: NodeData, index: number): void {
    const visibility = prim.attribute('visibility');
    if (!visibility) return;
    const shownAt = (time: number): number[] => [Number(visibility.at(time) !== 'invisible')];
    const rest = shownAt(this.stage.restTime);
    if (!rest[0]) node.hidden = true;
    const times = this.#timeline.keysFor(visibility.times);
    this.#timeline.add(index, 'visible', times, new Float32Array(times.flatMap(shownAt)), rest);
  }

  #addGprim(prim: Prim, node: NodeData, { parent, inSkelRoot, copies, rigs }: Inherited): void {
    const isDeformed = inSkelRoot && !SHAPES.has(prim.type);
    const skeleton = isDeformed ? skeletonOf(prim) : undefined;
    const order = skeleton ? jointOrderOf(prim, skeleton) : [];
    const weights = skeleton && readSkinWeights(prim, order.length);
    const shapes = isDeformed ? readBlendShapes(prim) : [];
    const mesh = this.#gprims.meshOf(prim, { weights, shapes });
    if (mesh === undefined) return;
    node.mesh = mesh;
    if (copies) node.instances = copies;
    const animation = skeleton && animationOf(skeleton);
    if (animation && shapes.length > 0) {
      animateBlendShapes(shapes, animation, [node, parent!], this.#timeline);
    }
    if (!weights) return;
    this.#skinning.push(() => {
      const rig = rigs.get(skeleton);
      if (rig) node.skin = this.#model.skins.push(skinOf(prim, order, rig)) - 1;
      else prim.warn('its skeleton is not in the scene, so it is not skinned');
    });
  }

  #instancesOf(prim: Prim, here: Inherited): Visit[] {
    const instancer = new PointInstancer(prim, this.#timeline);
    const visits: Visit[] = [];
    for (const { prototype, instances } of instancer.groups) {
      if (here.copies || instancer.isStill(prototype)) {
        const matrices = instancer.matricesOf(instances);
        const copies = here.copies ? nestCopies(prim, here.copies, matrices) : matrices;
        visits.push([prototype, { ...here, copies }]);
        continue;
      }
      for (const instance of instances) {
        const rest = instancer.poses.restOf(instance, identityTrs());
        const parent = this.#tree.add(`${prim.name}_${instance}`, here.parent, rest);
        instancer.poses.addTracks(instance, parent, rest);
        visits.push([prototype, { ...here, parent, rigs: new Map() }]);
      }
    }
    return visits;
  }
}
