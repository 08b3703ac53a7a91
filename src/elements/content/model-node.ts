import { quat } from 'gl-matrix';
import type { Quat, Vec3 } from '../../base/vectors.js';
import {
  boundsOfPositions,
  emptyBounds,
  includeBounds,
  isEmpty,
  type Bounds,
} from '../../geometry/bounds.js';
import type { Model } from '../../scene/model.js';
import type { SceneNode } from '../../scene/node.js';
import { copyCountOf, posedPositions } from '../../scene/pose.js';
import { rotationOfAngles } from '../values/rotations.js';
import type { Stage } from '../stage.js';
import { parseColor } from '../values/color.js';
import { ANGLE, LENGTH, UNITLESS, type Units } from '../values/quantities.js';
import { parseVector } from '../values/types.js';
import { numberFrom, numbersFrom, warnOfArgument } from './arguments.js';
import type { ModelMaterial } from './model-material.js';
import { morphNamesOf, plainPartOf } from './stage-models.js';

/** Numbers, the text that the matching attribute takes, or an object with x, y and z. */
type VectorInput = ArrayLike<number> | string | { x: number; y: number; z: number; w?: number };

/** A CSS colour, or linear red, green and blue from 0 to 1. */
type ColorInput = string | ArrayLike<number>;

/** The materials of each model, as scripts have them. */
export const apiMaterials = new WeakMap<Model, ModelMaterial[]>();
const apiNodes = new WeakMap<SceneNode, ModelNode>();
const indexedModels = new WeakMap<Model, Map<SceneNode, number>>();

/** Null for anything but one of the file's nodes, such as the root or an attached child element. */
export function modelNodeOf(
  stage: Stage,
  model: Model,
  node: SceneNode | null | undefined,
): ModelNode | null {
  const indices = indexedModels.get(model) ?? new Map(model.nodes.map((each, i) => [each, i]));
  indexedModels.set(model, indices);
  if (!node || !indices.has(node)) return null;
  if (!apiNodes.has(node)) apiNodes.set(node, new ModelNode(stage, model, indices.get(node)!));
  return apiNodes.get(node)!;
}

function parseInput<Vector extends number[]>(
  input: VectorInput | number,
  units: Units,
  count = 3,
  fill = false,
): Vector | undefined {
  const { x, y, z, w } = Object(input);
  const parts = x === undefined ? (numbersFrom(input) ?? [input].flat()) : [x, y, z, w ?? ''];
  if (!parts.every((part) => typeof part === 'string' || typeof part === 'number')) return;
  return parseVector<Vector>(parts.join(), units, count, fill);
}

/** Frozen, so that a change in place, which would have no effect, throws. */
function snapshot<Vector extends number[]>(vector: Vector): Readonly<Vector> {
  return Object.freeze([...vector] as Vector);
}

/**
 * A node of a loaded model. Changes show in the next frame, unless a playing animation or a
 * `<taos-node>` sets the same value.
 */
export class ModelNode {
  readonly #stage: Stage;
  readonly #model: Model;
  readonly #node: SceneNode;
  #color: ColorInput | null = null;

  constructor(
    stage: Stage,
    model: Model,
    /** Its place among the file's nodes. */
    readonly index: number,
  ) {
    this.#stage = stage;
    this.#model = model;
    this.#node = model.nodes[index];
  }

  get name(): string {
    return this.#node.name;
  }

  /** Null at the top of the scene. */
  get parent(): ModelNode | null {
    return modelNodeOf(this.#stage, this.#model, this.#node.parent);
  }

  get children(): ModelNode[] {
    return this.#node.children.flatMap((node) => modelNodeOf(this.#stage, this.#model, node) ?? []);
  }

  /** Hiding a node hides all below it. */
  get visible(): boolean {
    return this.#node.visible;
  }

  set visible(visible: boolean) {
    this.#node.visible = !!visible;
    this.#stage.invalidate();
  }

  /** Draws a line around it and all below it. */
  get outlined(): boolean {
    return this.#node.outlined;
  }

  set outlined(outlined: boolean) {
    this.#node.outlined = !!outlined;
    this.#stage.invalidate();
  }

  /** Makes it and all below it faint. A ghost casts no shadow, and picks pass through it. */
  get ghosted(): boolean {
    return this.#node.ghosted;
  }

  set ghosted(ghosted: boolean) {
    this.#node.ghosted = !!ghosted;
    this.#stage.invalidate();
  }

  /** Replaces the base colour here and below, whoever shares the materials. Null restores it. */
  get color(): ColorInput | null {
    return this.#color;
  }

  set color(input: ColorInput | null) {
    const given =
      typeof input === 'string' ? parseColor(input, this.#stage.host) : numbersFrom(input);
    const [red, green, blue, alpha = 1] = given ?? [];
    const isGood = !input || blue !== undefined;
    if (isGood) {
      this.#color = input || null;
      this.#node.color = given && [red, green, blue, alpha];
      this.#stage.restyle('looks');
    }
    this.#finish(isGood, 'color', input, 'a CSS colour, 3 numbers or null');
  }

  /** From 0 to 1. Multiplies the opacity here and below, whoever shares the materials. */
  get opacity(): number {
    return this.#node.opacity ?? 1;
  }

  set opacity(input: number | null) {
    const opacity = numberFrom(input ?? 1);
    const isGood = opacity >= 0 && opacity <= 1;
    if (isGood) {
      this.#node.opacity = opacity;
      this.#stage.restyle('looks');
    }
    this.#finish(isGood, 'opacity', input, 'a number from 0 to 1');
  }

  /** Those of its own parts, which other nodes may share. */
  get materials(): ModelMaterial[] {
    const model = this.#model;
    const used = new Set(this.#node.shape?.parts.map((part) => plainPartOf(part).material));
    return [...used].map((material) => apiMaterials.get(model)![model.materials.indexOf(material)]);
  }

  /** A copy of the custom data that a glTF has for it. */
  get extras(): unknown {
    const { nodes } = (this.#model.data.gltfJson ?? {}) as { nodes?: { extras?: unknown }[] };
    return structuredClone(nodes?.[this.index]?.extras) ?? null;
  }

  /** In its parent's space. */
  get position(): Readonly<Vec3> {
    return snapshot(this.#node.position);
  }

  set position(input: VectorInput) {
    const position = parseInput<Vec3>(input, LENGTH);
    if (position) this.#node.setPosition(position);
    this.#finish(position, 'position', input, '3 numbers');
  }

  /** A quaternion: x, y, z, w. It may also be set to three angles, as the attribute is. */
  get rotation(): Readonly<Quat> {
    return snapshot(this.#node.rotation);
  }

  set rotation(input: VectorInput) {
    const angles = parseInput<Vec3>(input, ANGLE);
    const given = angles ? rotationOfAngles(angles) : parseInput<Quat>(input, UNITLESS, 4);
    const rotation = given?.some(Boolean) ? (quat.normalize(given, given) as Quat) : undefined;
    if (rotation) this.#node.setRotation(rotation);
    this.#finish(rotation, 'rotation', input, 'a quaternion or 3 angles');
  }

  get scale(): Readonly<Vec3> {
    return snapshot(this.#node.scale);
  }

  set scale(input: VectorInput | number) {
    const scale = parseInput<Vec3>(input, UNITLESS, 3, true);
    if (scale) this.#node.setScale(scale);
    this.#finish(scale, 'scale', input, '1 or 3 numbers');
  }

  /** A target that the file does not name goes by its index. */
  get morphNames(): string[] {
    return morphNamesOf(this.#model, this.index);
  }

  /** In the order of `morphNames`. A shorter list leaves the rest as they are. */
  get morphWeights(): readonly number[] {
    return snapshot(this.#node.morphWeights);
  }

  set morphWeights(input: ArrayLike<number>) {
    const present = this.#node.morphWeights;
    const weights = numbersFrom(input);
    const fits = weights && weights.length <= present.length;
    if (fits) Object.assign(this.#node.invalidate().morphWeights, weights);
    this.#finish(fits, 'morphWeights', input, `at most ${present.length} numbers`);
  }

  setMorphWeight(target: string | number, weight: number): void {
    const names = this.morphNames;
    const index = typeof target === 'number' ? target : names.indexOf(target);
    const isGood = index in names && Number.isFinite(numberFrom(weight));
    if (isGood) this.#node.invalidate().morphWeights[index] = +weight;
    const expected = `a target (${names.join(', ') || 'there is none'}) and a number`;
    this.#finish(isGood, 'setMorphWeight()', [target, weight], expected);
  }

  /** The box in scene space of its posed vertices and those below it, hidden or not. */
  get bounds(): Bounds | null {
    const bounds = emptyBounds();
    this.#node.update();
    this.#node.traverse((node) => {
      if (!modelNodeOf(this.#stage, this.#model, node)) return false;
      for (const part of node.shape?.parts ?? []) {
        const positions = new Float64Array(part.mesh.attributes.position.length);
        for (let copy = 0; copy < copyCountOf(node, part); copy++) {
          includeBounds(bounds, boundsOfPositions(posedPositions(node, part, positions, copy)));
        }
      }
      return true;
    });
    return isEmpty(bounds) ? null : bounds;
  }

  #finish(accepted: unknown, member: string, input: unknown, expected: string): void {
    if (accepted) this.#stage.invalidate();
    else warnOfArgument(this.#stage, `node.${member}`, input, expected);
  }
}
