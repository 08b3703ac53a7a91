import { mat4, quat, vec3 } from 'gl-matrix';
import { doubles, type Matrix, type Quat, type Vec3 } from '../base/vectors.js';
import type { Mesh } from '../geometry/mesh.js';
import type { Light } from './light.js';
import type { Material } from './material.js';
import { allocateRecord, compose, POSITION, ROTATION, SCALE } from './transform-store.js';

/** One mesh with one material. */
export interface Part {
  readonly mesh: Mesh;
  readonly material: Material;
}

export interface Skin {
  readonly joints: readonly SceneNode[];
  /** Sixteen numbers for each joint. */
  readonly inverseBindMatrices: Float32Array;
}

/** What a node draws. Assign a new one to change it. */
export interface Shape {
  readonly parts: readonly Part[];
  /** Places the parts that have influences; those ignore the node's own transform. */
  readonly skin?: Skin;
  /** Sixteen numbers for each copy to draw, in the node's space. */
  readonly instances?: Float32Array;
}

const NO_PARENT = allocateRecord();

/** Orders all changes, so that any observer can tell what is newer than its last look. */
let clock = 0;

/** A place in the scene graph. World values are current after `update()` on the root. */
export class SceneNode {
  parent: SceneNode | null = null;
  readonly children: SceneNode[] = [];

  /** Call `invalidate()` after writing to any of these four in place. */
  readonly position = doubles<Vec3>([0, 0, 0]);
  readonly rotation = doubles<Quat>([0, 0, 0, 1]);
  readonly scale = doubles<Vec3>([1, 1, 1]);
  morphWeights: number[] = [];

  /** @internal The node's record in the transform store. */
  readonly numbers: Float64Array;
  /** @internal */
  readonly offset: number;

  worldVisible = true;
  worldOutlined = false;
  worldFramed = true;
  /** When the world values or the morph weights last changed. */
  version = 0;
  /** When any node at or below this one last got a new `version`. */
  poseVersion = 0;
  /** When a child, shape or light at or below this node was last added, removed or replaced. */
  structureVersion = 0;

  #shape: Shape | null = null;
  #light: Light | null = null;
  #visible = true;
  #outlined = false;
  #framed = true;
  #exactMatrix: Matrix | null = null;
  #dirty = true;
  #dirtyBelow = false;
  /** The children again, as links that `update` can follow without touching a list. */
  #firstChild: SceneNode | null = null;
  #nextSibling: SceneNode | null = null;
  #worldMatrix?: Float64Array;

  constructor(public name = '') {
    const { numbers, offset } = allocateRecord();
    this.numbers = numbers;
    this.offset = offset;
  }

  /** Column by column. It is a live view, to be read only. */
  get worldMatrix(): Float64Array {
    return (this.#worldMatrix ??= this.numbers.subarray(this.offset, this.offset + 16));
  }

  get shape(): Shape | null {
    return this.#shape;
  }

  set shape(shape: Shape | null) {
    this.#shape = shape;
    this.#restructure();
  }

  get light(): Light | null {
    return this.#light;
  }

  set light(light: Light | null) {
    this.#light = light;
    this.#restructure();
  }

  /** Hiding a node hides its shape, its light and everything below it. */
  get visible(): boolean {
    return this.#visible;
  }

  set visible(visible: boolean) {
    if (visible !== this.#visible) this.#markDirty();
    this.#visible = visible;
  }

  /** Draws a line around this node and everything below it. */
  get outlined(): boolean {
    return this.#outlined;
  }

  set outlined(outlined: boolean) {
    if (outlined !== this.#outlined) this.#markDirty();
    this.#outlined = outlined;
  }

  /** Whether framing covers this node and those below it. */
  get framed(): boolean {
    return this.#framed;
  }

  set framed(framed: boolean) {
    if (framed !== this.#framed) this.#markDirty();
    this.#framed = framed;
  }

  add(child: SceneNode): this {
    let ancestor = this.parent;
    while (ancestor && ancestor !== child) ancestor = ancestor.parent;
    if (ancestor || child === this)
      throw new RangeError(`Node "${child.name}" cannot be put below itself.`);
    child.remove();
    child.parent = this;
    this.#linkAfter(this.children.at(-1), child);
    this.children.push(child);
    child.#dirty = false;
    child.#markDirty();
    this.#restructure();
    return this;
  }

  /** Takes this node out of its parent. */
  remove(): void {
    const { parent } = this;
    if (!parent) return;
    const index = parent.children.lastIndexOf(this);
    parent.#linkAfter(parent.children[index - 1], this.#nextSibling);
    parent.children.splice(index, 1);
    this.#nextSibling = null;
    parent.#restructure();
    this.parent = null;
    this.#dirty = true;
  }

  setPosition(position: Readonly<Vec3>): this {
    vec3.copy(this.position, position);
    return this.invalidate();
  }

  setRotation(rotation: Readonly<Quat>): this {
    quat.copy(this.rotation, rotation);
    return this.invalidate();
  }

  setScale(scale: Readonly<Vec3>): this {
    vec3.copy(this.scale, scale);
    return this.invalidate();
  }

  /** Sets the local transform. Any shear is kept until position, rotation or scale is next set. */
  setMatrix(matrix: ArrayLike<number>): this {
    const exact = Array.from(matrix);
    const { position, rotation, scale } = this;
    mat4.getTranslation(position, exact);
    mat4.getScaling(scale, exact);
    if (mat4.determinant(exact) < 0) scale[0] = -scale[0];
    const basis = [0, 1, 2].flatMap((column) =>
      [0, 1, 2].map((row) => (scale[column] ? exact[column * 4 + row] / scale[column] : 0)),
    );
    quat.normalize(rotation, quat.fromMat3(rotation, basis));
    this.invalidate();
    this.#exactMatrix = exact;
    return this;
  }

  /** Turns the node so that its -Z axis points at `target`, given in the parent's space. */
  lookAt(target: Readonly<Vec3>): this {
    const [x, y, z] = vec3.subtract([0, 0, 0], this.position, target);
    quat.setAxisAngle(this.rotation, [0, 1, 0], Math.atan2(x, z));
    quat.rotateX(this.rotation, this.rotation, -Math.atan2(y, Math.hypot(x, z)));
    return this.invalidate();
  }

  /** Announces that the transform or the morph weights were changed in place. */
  invalidate(): this {
    const { numbers, offset, position, scale } = this;
    for (let i = 0; i < 3; i++) {
      numbers[offset + POSITION + i] = position[i];
      numbers[offset + SCALE + i] = scale[i];
    }
    return this.invalidateRotation();
  }

  /** @internal Quicker, when only the rotation was changed. */
  invalidateRotation(): this {
    const { numbers, offset, rotation } = this;
    for (let i = 0; i < 4; i++) numbers[offset + ROTATION + i] = rotation[i];
    this.#exactMatrix = null;
    this.#markDirty();
    return this;
  }

  /** Visits this node, then its descendants. Returning false skips those below a node. */
  traverse(visit: (node: SceneNode) => boolean | void): void {
    if (visit(this) === false) return;
    for (const child of this.children) child.traverse(visit);
  }

  /** Brings the world values of the whole tree up to date, computing only what changed. */
  update(): void {
    if (this.parent) this.parent.update();
    else if (this.#dirty || this.#dirtyBelow) this.#refresh(false, ++clock);
  }

  #refresh(parentChanged: boolean, now: number): void {
    const changed = parentChanged || this.#dirty;
    if (changed) {
      const { parent, numbers, offset } = this;
      if (!this.#exactMatrix) {
        if (parent) compose(numbers, offset, parent.numbers, parent.offset);
        else compose(numbers, offset, NO_PARENT.numbers, NO_PARENT.offset);
      } else if (parent) mat4.multiply(this.worldMatrix, parent.worldMatrix, this.#exactMatrix);
      else numbers.set(this.#exactMatrix, offset);
      this.worldVisible = this.#visible && (parent?.worldVisible ?? true);
      this.worldOutlined = this.#outlined || (parent?.worldOutlined ?? false);
      this.worldFramed = this.#framed && (parent?.worldFramed ?? true);
      this.version = now;
    }
    this.poseVersion = now;
    this.#dirty = this.#dirtyBelow = false;
    for (let child = this.#firstChild; child; child = child.#nextSibling) {
      if (changed || child.#dirty || child.#dirtyBelow) child.#refresh(changed, now);
    }
  }

  #linkAfter(sibling: SceneNode | undefined, next: SceneNode | null): void {
    if (sibling) sibling.#nextSibling = next;
    else this.#firstChild = next;
  }

  #markDirty(): void {
    if (this.#dirty) return;
    this.#dirty = true;
    for (let node = this.parent; node && !node.#dirtyBelow; node = node.parent) {
      node.#dirtyBelow = true;
    }
  }

  #restructure(): void {
    this.structureVersion = ++clock;
    for (let node = this.parent; node; node = node.parent) node.structureVersion = clock;
  }
}
