import { mat4, quat, vec3 } from 'gl-matrix';
import type { Matrix, Quat, Vec3, Vec4 } from '../base/vectors.js';
import type { Mesh } from '../geometry/mesh.js';
import type { Rig } from './animation/rig.js';
import type { Light } from './light.js';
import type { Material } from './material.js';
import {
  allocateRecord,
  compose,
  readLocal,
  VERSION,
  writeLocal,
  type LocalTransform,
} from './transform-store.js';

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

/** Orders all changes, so that any observer can tell what is newer than its last look. */
let clock = 0;

/** Rises when any node's `visible`, `outlined`, `ghosted` or `framed` changes, or it gets a `shift`. */
export let flagChanges = 0;

/** A place in the scene graph. World values are current after `update()` on the root. */
export class SceneNode {
  parent: SceneNode | null = null;
  readonly children: SceneNode[] = [];

  /** Call `invalidate()` after writing in place to these, or to position, rotation or scale. */
  morphWeights: number[] = [];

  /** @internal The node's record in the transform store. */
  readonly numbers: Float64Array;
  /** @internal */
  readonly offset: number;
  /** @internal Made when first asked for, so that posing most nodes touches their records alone. */
  local?: LocalTransform;
  /** @internal What `setMatrix` was given, until the transform next changes. */
  exactMatrix: Matrix | null = null;
  /** @internal It only dresses its parent, as edges do, so picks, framing and exports pass it over. */
  decoration = false;
  /** @internal What an element has this node and those below it look like. The engine ignores these. */
  declare color?: Vec4;
  /** @internal */
  declare opacity?: number;
  /** @internal */
  declare edges?: number | false;
  /** @internal Its own parts get silhouettes in the settings' `ink`. Call `markFlagged()` after a change. */
  declare silhouetted?: boolean;
  /** @internal A quicker way to update the nodes below, which animation may provide. */
  rig?: Rig;

  worldVisible = true;
  worldOutlined = false;
  worldGhosted = false;
  worldFramed = true;
  /** When a child, shape or light at or below this node was last added, removed or replaced. */
  structureVersion = 0;
  /** @internal When it was put below its parent. It rises along `children`. */
  addedAt = 0;
  /**
   * @internal The children are also linked in falling order of `poseVersion`, so that the few that
   * have changed are found without a look at the rest.
   */
  lastChanged: SceneNode | null = null;
  /** @internal */
  changedBefore: SceneNode | null = null;

  #shape: Shape | null = null;
  #light: Light | null = null;
  #visible = true;
  #outlined = false;
  #ghosted = false;
  #shift: Vec3 | null = null;
  #framed = true;
  #walkedAt = 0;
  #dirty = true;
  /** This node or one below it has changed since the last update. */
  #stale = true;
  #changedAfter: SceneNode | null = null;
  #worldMatrix?: Float64Array;

  constructor(public name = '') {
    const { numbers, offset } = allocateRecord();
    this.numbers = numbers;
    this.offset = offset;
  }

  /** When the world values or the morph weights last changed. */
  get version(): number {
    return this.numbers[this.offset + VERSION];
  }

  set version(version: number) {
    this.numbers[this.offset + VERSION] = version;
  }

  /** When any node at or below this one last got a new `version`, or was updated in a new structure. */
  get poseVersion(): number {
    return Math.max(this.#walkedAt, this.version);
  }

  set poseVersion(version: number) {
    this.#walkedAt = version;
  }

  get position(): Vec3 {
    return this.#arrays.position;
  }

  set position(position: Vec3) {
    this.#arrays.position = position;
  }

  get rotation(): Quat {
    return this.#arrays.rotation;
  }

  set rotation(rotation: Quat) {
    this.#arrays.rotation = rotation;
  }

  get scale(): Vec3 {
    return this.#arrays.scale;
  }

  set scale(scale: Vec3) {
    this.#arrays.scale = scale;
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
    if (visible !== this.#visible) this.markFlagged();
    this.#visible = visible;
  }

  /** Draws a line around this node and everything below it. */
  get outlined(): boolean {
    return this.#outlined;
  }

  set outlined(outlined: boolean) {
    if (outlined !== this.#outlined) this.markFlagged();
    this.#outlined = outlined;
  }

  /** Draws this node and everything below it faintly. It casts no shadow, and picks pass through. */
  get ghosted(): boolean {
    return this.#ghosted;
  }

  set ghosted(ghosted: boolean) {
    if (ghosted !== this.#ghosted) this.markFlagged();
    this.#ghosted = ghosted;
  }

  /** @internal Is added to the position, which stays as it is for those who read or animate it. */
  get shift(): Vec3 | null {
    return this.#shift;
  }

  set shift(shift: Vec3 | null) {
    this.#shift = shift;
    this.markFlagged();
  }

  /** Whether framing covers this node and those below it. */
  get framed(): boolean {
    return this.#framed;
  }

  set framed(framed: boolean) {
    if (framed !== this.#framed) this.markFlagged();
    this.#framed = framed;
  }

  add(child: SceneNode): this {
    let ancestor = this.parent;
    while (ancestor && ancestor !== child) ancestor = ancestor.parent;
    if (ancestor || child === this)
      throw new RangeError(`Node "${child.name}" cannot be put below itself.`);
    child.remove();
    child.parent = this;
    this.children.push(child);
    child.#stale = false;
    child.#markDirty();
    this.#restructure();
    child.addedAt = clock;
    return this;
  }

  /** Takes this node out of its parent. */
  remove(): void {
    const { parent } = this;
    if (!parent) return;
    parent.children.splice(parent.children.lastIndexOf(this), 1);
    parent.#restructure();
    this.#unlink(parent);
    this.parent = null;
    this.#dirty = this.#stale = true;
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
    this.exactMatrix = exact;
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
    if (this.local) writeLocal(this, this.local);
    return this.markMoved();
  }

  /** @internal Announces that the local transform in the record was changed. */
  markMoved(): this {
    this.exactMatrix = null;
    this.#markDirty();
    return this;
  }

  /** @internal Announces a change to a flag or the shift. */
  markFlagged(): void {
    flagChanges++;
    this.#markDirty();
  }

  /** Visits this node, then its descendants. Returning false skips those below a node. */
  traverse(visit: (node: SceneNode) => boolean | void): void {
    if (visit(this) === false) return;
    for (const child of this.children) child.traverse(visit);
  }

  /** Brings the world values of the whole tree up to date, computing only what changed. */
  update(): void {
    if (this.parent) this.parent.update();
    else if (this.#stale) this.#refresh(false, ++clock);
  }

  #refresh(parentChanged: boolean, now: number): void {
    // A rig above may have dealt with this node already.
    let changed = parentChanged || (this.#dirty && this.version !== now);
    const { children, numbers, offset } = this;
    this.#walkedAt = now;
    if (changed) {
      const parent = this.parent ?? NO_PARENT;
      if (this.exactMatrix) mat4.multiply(this.worldMatrix, parent.worldMatrix, this.exactMatrix);
      else compose(numbers, offset, parent.numbers, parent.offset);
      for (let i = 0; this.#shift && i < 9; i++) {
        const [row, column] = [i % 3, Math.floor(i / 3)];
        numbers[offset + 12 + row] += parent.worldMatrix[column * 4 + row] * this.#shift[column];
      }
      this.worldVisible = this.#visible && parent.worldVisible;
      this.worldOutlined = this.#outlined || parent.worldOutlined;
      this.worldGhosted = this.#ghosted || parent.worldGhosted;
      this.worldFramed = this.#framed && parent.worldFramed;
      numbers[offset + VERSION] = now;
      if (this.rig?.follow()) changed = false;
    }
    if (changed) for (let i = 0; i < children.length; i++) children[i].#refresh(true, now);
    for (let child = this.lastChanged; child && child.#stale; child = child.changedBefore) {
      child.#refresh(false, now);
    }
    this.#dirty = this.#stale = false;
  }

  get #arrays(): LocalTransform {
    return (this.local ??= readLocal(this));
  }

  #markDirty(): void {
    this.#dirty = true;
    this.#markStale();
  }

  #markStale(): void {
    if (this.#stale) return;
    this.#stale = true;
    const { parent } = this;
    if (!parent) return;
    this.#unlink(parent);
    const before = (this.changedBefore = parent.lastChanged);
    if (before) before.#changedAfter = this;
    parent.lastChanged = this;
    parent.#markStale();
  }

  #unlink(parent: SceneNode): void {
    const before = this.changedBefore;
    const after = this.#changedAfter;
    if (before) before.#changedAfter = after;
    if (after) after.changedBefore = before;
    else if (parent.lastChanged === this) parent.lastChanged = before;
    this.changedBefore = this.#changedAfter = null;
  }

  #restructure(): void {
    this.#markStale();
    this.structureVersion = ++clock;
    for (let node = this.parent; node; node = node.parent) node.structureVersion = clock;
  }
}

/** What a root inherits from. */
const NO_PARENT = new SceneNode();
