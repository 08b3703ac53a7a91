import type { Lens } from './camera.js';
import { createLight, type Light } from './light.js';
import { createMaterial, type Material } from './material.js';
import type { Clip, ModelData, NodeData, PartData } from './model-data.js';
import { SceneNode, type Part } from './node.js';
import { POSITION, ROTATION, SCALE } from './transform-store.js';

export interface ModelCamera {
  name: string;
  node: SceneNode;
  lens: Lens;
}

/** The index of a scene given by name or index, or -1. */
export function findScene({ scenes }: ModelData, scene: number | string): number {
  const named = scenes.findIndex(({ name }) => name === scene);
  if (named >= 0) return named;
  return /^\s*\d+\s*$/.test(`${scene}`) && scenes[+scene] ? +scene : -1;
}

/** Gives a new node the transform, visibility and morph weights that the file gave it. */
export function placeAtRest(node: SceneNode, rest: NodeData, data: ModelData): SceneNode {
  const { numbers, offset } = node;
  if (rest.position) numbers.set(rest.position, offset + POSITION);
  if (rest.rotation) numbers.set(rest.rotation, offset + ROTATION);
  if (rest.scale) numbers.set(rest.scale, offset + SCALE);
  if (rest.matrix) node.setMatrix(rest.matrix);
  node.visible = !rest.hidden;
  const targets = rest.mesh === undefined ? [] : data.meshes[rest.mesh].parts[0]?.mesh.morphTargets;
  node.morphWeights = rest.morphWeights?.slice() ?? targets?.map(() => 0) ?? [];
  return node;
}

/** How an exporter finds the clips and variants behind a node. */
export const modelsByRoot = new WeakMap<SceneNode, Model>();

/** One showing of a file. It shares meshes and images with other showings, and nothing else. */
export class Model {
  readonly root = new SceneNode();
  /** These four are in the order of the data's lists. */
  readonly nodes: SceneNode[];
  readonly materials: Material[];
  readonly lights: Light[];
  readonly lenses: Lens[];
  /** The cameras that the chosen scene places. */
  readonly cameras: ModelCamera[] = [];
  readonly variants: string[];
  /** Change it with `setVariant`. */
  variant: string | null = null;
  /** A part's material for each variant, where that was edited. It replaces the data's map. */
  readonly variantMaterials = new Map<PartData, Map<number, number>>();
  /** Set by the `Animator`, so that `repose()` works without importing it. */
  applyAnimation?: () => void;
  /** @internal Set by the `Animator` too. */
  playingClips?: () => { clip: Clip; weight: number }[];

  readonly #inScene: Uint8Array;
  readonly #parts: Part[][];
  #poseListeners: (() => void)[] = [];

  /** An unknown `scene` gives the default one. */
  constructor(
    readonly data: ModelData,
    scene?: number | string,
  ) {
    modelsByRoot.set(this.root, this);
    this.variants = [...data.variants];
    this.materials = data.materials.map((material) => createMaterial(material));
    this.lights = data.lights.map((light) => createLight(structuredClone(light)));
    this.lenses = data.cameras.map(({ lens }) => ({ ...lens }));
    this.nodes = data.nodes.map((rest) => placeAtRest(new SceneNode(rest.name), rest, data));
    this.#parts = data.meshes.map((_, mesh) => this.#partsOf(mesh));
    this.#inScene = new Uint8Array(data.nodes.length);

    const isChild = new Uint8Array(data.nodes.length);
    for (const { children } of data.nodes) for (const child of children) isChild[child] = 1;
    const tops = [...data.nodes.keys()].filter((index) => !isChild[index]);
    for (const index of tops) this.#link(index);
    const chosen = data.scenes[findScene(data, scene ?? -1)] ?? data.scenes[data.defaultScene];
    for (const index of chosen?.nodes ?? tops) this.#enterScene(index);
    for (const index of chosen?.nodes ?? tops) this.root.add(this.nodes[index]);
    this.#equipNodes();
    this.#listCameras();
    this.#adoptOutsideJoints();
  }

  /** Null or an unknown name restores the default materials. Returns false for an unknown name. */
  setVariant(name: string | null): boolean {
    this.variant = this.variants.find((known) => known === name) ?? null;
    const previous = [...this.#parts];
    previous.forEach((parts, mesh) => {
      const next = this.#partsOf(mesh);
      if (next.some((part, i) => part.material !== parts[i].material)) this.#parts[mesh] = next;
    });
    this.data.nodes.forEach(({ mesh }, index) => {
      const node = this.nodes[index];
      if (mesh === undefined || !node.shape || this.#parts[mesh] === previous[mesh]) return;
      node.shape = { ...node.shape, parts: this.#parts[mesh] };
    });
    return this.variant === name;
  }

  /** Whether the node with this index belongs to the chosen scene, or is one of its joints. */
  inScene(index: number): boolean {
    return this.#inScene[index] === 1;
  }

  /** The first node of that name, in the file's order, among those in the scene. */
  findNode(name: string): SceneNode | undefined {
    return this.nodes.find((node, index) => node.name === name && this.#inScene[index]);
  }

  /** Calls `listener` after each pose, so that what it writes wins. Returns a function that stops it. */
  onPose(listener: () => void): () => void {
    this.#poseListeners = [...this.#poseListeners, listener];
    return () => {
      this.#poseListeners = this.#poseListeners.filter((other) => other !== listener);
    };
  }

  /** Writes the animated values for the present time, then calls the pose listeners. */
  repose(): void {
    this.applyAnimation?.();
    const listeners = this.#poseListeners;
    for (let i = 0; i < listeners.length; i++) listeners[i]();
  }

  #partsOf(mesh: number): Part[] {
    const variant = this.variant === null ? -1 : this.variants.indexOf(this.variant);
    return this.data.meshes[mesh].parts.map((part) => {
      const byVariant = this.variantMaterials.get(part) ?? part.variantMaterials;
      return {
        mesh: part.mesh,
        material: this.materials[byVariant?.get(variant) ?? part.material],
      };
    });
  }

  /** Works from the leaves up, since each `add` walks the ancestors that a node has so far. */
  #link(index: number): SceneNode {
    const node = this.nodes[index];
    for (const child of this.data.nodes[index].children) node.add(this.#link(child));
    return node;
  }

  #enterScene(index: number): void {
    this.#inScene[index] = 1;
    for (const child of this.data.nodes[index].children) this.#enterScene(child);
  }

  #equipNodes(): void {
    const { data, nodes } = this;
    const skins = data.skins.map(({ joints, inverseBindMatrices }) => ({
      joints: joints.map((joint) => nodes[joint]),
      inverseBindMatrices,
    }));
    data.nodes.forEach(({ mesh, skin, light, instances }, index) => {
      if (!this.#inScene[index]) return;
      if (light !== undefined) nodes[index].light = this.lights[light];
      if (mesh === undefined) return;
      const parts = this.#parts[mesh];
      nodes[index].shape = { parts, skin: skin === undefined ? skin : skins[skin], instances };
    });
  }

  #listCameras(): void {
    const { data, nodes, lenses } = this;
    const placed = lenses.map((): ModelCamera[] => []);
    data.nodes.forEach(({ name, camera }, index) => {
      if (camera === undefined || !this.#inScene[index]) return;
      const lens = lenses[camera];
      placed[camera].push({ name: data.cameras[camera].name || name, node: nodes[index], lens });
    });
    for (const camera of placed.flat()) this.cameras.push(camera);
  }

  /** Some exporters leave the armature out of the scene. It must still move with the root. */
  #adoptOutsideJoints(): void {
    const { data, nodes, root } = this;
    const skins = new Set(data.nodes.map(({ skin }, index) => (this.#inScene[index] ? skin : -1)));
    data.skins.forEach(({ joints }, skin) => {
      for (const joint of skins.has(skin) ? joints : []) {
        if (this.#inScene[joint]) continue;
        this.#inScene[joint] = 1;
        let top = nodes[joint];
        while (top.parent) top = top.parent;
        if (top !== root) root.add(top);
      }
    });
  }
}
