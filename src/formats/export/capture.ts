// Copies a live scene into plain data in one go, so that the writers, which take their time, see
// one moment. Vertex arrays, keys and images are shared with the scene, as they never change.
import { mat4 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import { identityMatrix, type Quat, type Vec3 } from '../../base/vectors.js';
import { encodingSetOf } from '../../geometry/attributes.js';
import { indicesOf } from '../../geometry/indices.js';
import { cornerCountOf, edgesOf, vertexCountOf, type Mesh } from '../../geometry/mesh.js';
import type { Layer } from '../../scene/animation/mixer.js';
import type { Lens } from '../../scene/camera.js';
import { createLight, type Light } from '../../scene/light.js';
import { createMaterial, type Material } from '../../scene/material.js';
import type { Clip, ModelData, NodeData, PartData, TrackTarget } from '../../scene/model-data.js';
import type { Model } from '../../scene/model.js';
import type { Part, SceneNode, Skin } from '../../scene/node.js';
import { POSITION, ROTATION, SCALE, VERSION } from '../../scene/transform-store.js';
import { asList, asObject, extensionOf, type Json } from '../gltf/schema.js';
import { Selection } from './selection.js';

/** It has one scene. A skin's joints are distinct, have one root, and place all of a node's parts. */
export interface Capture extends ModelData {
  playing: Omit<Layer, 'time'>[];
  /** What a node, mesh, material, light, camera or clip was in the glTF that it came from. */
  sources: Map<object, Json>;
  /** Those glTFs. */
  documents: Json[];
}

/** The vertex numbers in order, for a mesh that has no indices. */
function transformOf({ numbers, offset }: SceneNode): Partial<NodeData> {
  const read = (start: number, end: number): number[] => [
    ...numbers.subarray(offset + start, offset + end),
  ];
  const [position, rotation, scale] = [
    read(POSITION, ROTATION) as Vec3,
    read(ROTATION, SCALE) as Quat,
    read(SCALE, VERSION) as Vec3,
  ];
  return {
    ...(position.some(Boolean) && { position }),
    ...(rotation.slice(0, 3).some(Boolean) && { rotation }),
    ...(scale.some((factor) => factor !== 1) && { scale }),
  };
}

function addShift(transform: Partial<NodeData>, shift: Vec3): void {
  const [numbers, start] = transform.matrix
    ? [transform.matrix, 12]
    : [(transform.position ??= [0, 0, 0]), 0];
  shift.forEach((length, axis) => (numbers[start + axis] += length));
}

const documentOf = (model?: Model): Json => asObject(model?.data.gltfJson);

class Capturer {
  readonly data: Capture = {
    scenes: [{ name: '', nodes: [] }],
    defaultScene: 0,
    nodes: [],
    meshes: [],
    materials: [],
    skins: [],
    cameras: [],
    lights: [],
    clips: [],
    variants: [],
    warnings: [],
    playing: [],
    sources: new Map(),
    documents: [],
  };
  readonly #selection: Selection;
  /** Where nodes, lists of parts, skins, lights and lenses are in the data's lists. */
  readonly #indices = new Map<object, number>();
  /** A second entry is the material's one-sided copy. */
  readonly #materials = new Map<Material, number[]>();
  readonly #meshes = new Map<Mesh, Mesh[]>();
  readonly #skinned: [NodeData, Skin][] = [];

  constructor(roots: readonly SceneNode[], onlyVisible: boolean) {
    const { data } = this;
    const { models } = (this.#selection = new Selection(roots, onlyVisible));
    data.variants = [...new Set([...models].flatMap(({ variants }) => variants))];
    data.scenes[0].nodes = roots.flatMap((root) => this.#addTree(root));
    for (const [node, skin] of this.#skinned) {
      node.skin = this.#indexOf(skin, data.skins, () => ({
        joints: this.#jointsOf(skin, roots[0].parent),
        inverseBindMatrices: skin.inverseBindMatrices,
      }));
    }
    this.#joinSkeletons();
    for (const model of models) {
      data.metadata ??= model.data.metadata;
      data.documents.push(documentOf(model));
      this.#addClips(model);
    }
  }

  #indexOf<Item>(key: object, list: Item[], create: () => Item): number {
    if (!this.#indices.has(key)) this.#indices.set(key, list.push(create()) - 1);
    return this.#indices.get(key)!;
  }

  #withSource<Item extends object>(item: Item, list: unknown, index = -1): Item {
    const json = asList(list)[index];
    if (json) this.data.sources.set(item, asObject(json));
    return item;
  }

  /** Returns what the node's parent has as children for it. */
  #addTree(node: SceneNode): number[] {
    const { whole, skeletal, joints, moved, origins } = this.#selection;
    if (!whole.has(node) && !skeletal.has(node)) return [];
    const addChildren = (): number[] => node.children.flatMap((child) => this.#addTree(child));
    const transform =
      node.exactMatrix && !moved.has(node) ? { matrix: [...node.exactMatrix] } : transformOf(node);
    if (node.shift) addShift(transform, node.shift);
    const origin = origins.get(node);
    // Such as a model's root, which would otherwise add a level with each round trip.
    const isIdle = !node.name && !node.shape && !node.light && Object.keys(transform).length === 0;
    if (isIdle && !origin && node.visible && !joints.has(node)) return addChildren();

    const data: NodeData = { name: node.name, children: [], ...transform };
    const index = this.#indexOf(node, this.data.nodes, () => data);
    this.#withSource(data, documentOf(origin?.model).nodes, origin?.index);
    data.children = addChildren();
    if (whole.has(node)) {
      if (!node.visible) data.hidden = true;
      this.#addShape(node, data);
      this.#addLightAndCamera(node, data);
    }
    return [index];
  }

  #addLightAndCamera(node: SceneNode, data: NodeData): void {
    const { model, index = -1 } = this.#selection.origins.get(node) ?? {};
    const { light = -1, camera = -1 } = model?.data.nodes[index] ?? {};
    const document = documentOf(model);
    // A dimmed lamp inherits from the file's own, which has the true values.
    const own = model?.lights[light];
    const lamp: Light | null =
      own && node.light && Object.getPrototypeOf(node.light) === own ? own : node.light;
    if (lamp) {
      const list = extensionOf(document, 'KHR_lights_punctual')?.lights;
      data.light = this.#indexOf(lamp, this.data.lights, () =>
        this.#withSource(createLight({ ...lamp, color: [...lamp.color] }), list, light),
      );
    }
    const lens: Lens | undefined = model?.lenses[camera] ?? (node as { lens?: Lens }).lens;
    if (lens) {
      const name = model?.data.cameras[camera]?.name ?? '';
      data.camera = this.#indexOf(lens, this.data.cameras, () =>
        this.#withSource({ name, lens: { ...lens } }, document.cameras, camera),
      );
    }
  }

  #addShape(node: SceneNode, data: NodeData): void {
    if (!node.shape) return;
    const { parts, skin, instances } = node.shape;
    const skinned = skin?.joints.length ? parts.filter(({ mesh }) => mesh.influences) : [];
    if (skinned.length === 0) return this.#addParts(node, parts, data, instances);
    this.#addParts(node, skinned.length === parts.length ? parts : skinned, data);
    if (data.mesh !== undefined) this.#skinned.push([data, skin!]);
    if (skinned.length === parts.length) return;
    const child: NodeData = { name: '', children: [] };
    data.children.push(this.data.nodes.push(child) - 1);
    const rigid = parts.filter(({ mesh }) => !mesh.influences);
    this.#addParts(node, rigid, child, instances);
  }

  #addParts(node: SceneNode, all: readonly Part[], data: NodeData, instances?: Float32Array): void {
    if (all.some(({ mesh }) => mesh.onUploaded && vertexCountOf(mesh) === 0)) {
      throw new Error(
        `The vertices of node "${node.name}" were freed. To export, load without keepCpuData: false.`,
      );
    }
    const parts = all.filter(({ mesh }) => cornerCountOf(mesh) > 0);
    if (parts.length === 0 || instances?.length === 0) return;
    const { model, index = -1 } = this.#selection.origins.get(node) ?? {};
    const meshIndex = model?.data.nodes[index].mesh ?? -1;
    const original = model?.data.meshes[meshIndex];
    data.mesh = this.#indexOf(all, this.data.meshes, () => {
      const targets = parts.reduce(
        (most, { mesh }) => Math.max(most, mesh.morphTargets?.length ?? 0),
        0,
      );
      const mesh = {
        name: original?.name ?? '',
        parts: parts.map((part) =>
          this.#part(part, model, original?.parts[node.shape!.parts.indexOf(part)]),
        ),
        morphNames: Array.from({ length: targets }, (_, at) => original?.morphNames[at] ?? `${at}`),
      };
      return this.#withSource(mesh, documentOf(model).meshes, meshIndex);
    });
    const { morphNames } = this.data.meshes[data.mesh];
    if (morphNames.length)
      data.morphWeights = morphNames.map((_, at) => node.morphWeights[at] ?? 0);
    data.instances = instances?.slice();
  }

  #part({ mesh, material }: Part, model?: Model, original?: PartData): PartData {
    const part: PartData = {
      mesh: this.#mesh(mesh, material.wireframe),
      material: this.#material(material, mesh, model),
    };
    const byVariant =
      original && (model!.variantMaterials.get(original) ?? original.variantMaterials);
    if (!model || !byVariant?.size) return part;
    const materialIn = (variant: number): Material =>
      model.materials[byVariant.get(variant) ?? original!.material];
    // A material that the page gave this part alone holds in every variant.
    if (material !== materialIn(model.variants.indexOf(model.variant!))) return part;
    // The variant on screen becomes the default, so the others must name the old default.
    part.variantMaterials = new Map();
    model.variants.forEach((name, variant) => {
      if (!byVariant.has(variant) && materialIn(variant) === material) return;
      const index = this.#material(materialIn(variant), mesh, model);
      part.variantMaterials!.set(this.data.variants.indexOf(name), index);
    });
    return part;
  }

  /** The copy keeps its arrays, should a renderer have the mesh free them meanwhile. */
  #mesh(mesh: Mesh, wireframe: boolean): Mesh {
    const copies = entryOf(this.#meshes, mesh, () => []);
    const asEdges = wireframe && mesh.topology === 'triangles';
    const copy = (copies[+asEdges] ??= asEdges
      ? { ...mesh, topology: 'lines', indices: edgesOf(indicesOf(mesh), vertexCountOf(mesh)) }
      : { ...mesh });
    encodingSetOf.set(copy, encodingSetOf.get(mesh) ?? 0);
    return copy;
  }

  #material(material: Material, mesh: Mesh, model?: Model): number {
    const copies = entryOf(this.#materials, material, () => []);
    const doubleSided = material.doubleSided && !mesh.oneSided;
    const at = doubleSided === material.doubleSided ? 0 : 1;
    if (copies[at] === undefined) {
      const copy = createMaterial({ ...material, doubleSided });
      this.#withSource(copy, documentOf(model).materials, model?.materials.indexOf(material));
      copies[at] = this.data.materials.push(copy) - 1;
    }
    return copies[at];
  }

  /** `frame` is the node whose space the file has. */
  #jointsOf({ joints }: Skin, frame: SceneNode | null): number[] {
    const { nodes, scenes } = this.data;
    const used = new Set<number>();
    return joints.map((joint) => {
      let index = this.#indices.get(joint);
      if (index === undefined) {
        // It lies outside of what is exported, so it is written where it is now.
        joint.update();
        const matrix = identityMatrix();
        if (frame) mat4.invert(matrix, frame.worldMatrix);
        mat4.multiply(matrix, matrix, joint.worldMatrix);
        index = nodes.push({ name: joint.name, children: [], matrix }) - 1;
        scenes[0].nodes.push(index);
      } else if (used.has(index)) {
        nodes[index].children.push(nodes.length);
        index = nodes.push({ name: '', children: [] }) - 1;
      }
      used.add(index);
      return index;
    });
  }

  #joinSkeletons(): void {
    const { nodes, skins, scenes } = this.data;
    const tops = new Int32Array(nodes.length);
    const mark = (index: number, top: number): void => {
      tops[index] = top;
      for (const child of nodes[index].children) mark(child, top);
    };
    for (const top of scenes[0].nodes) mark(top, top);
    if (skins.some(({ joints }) => joints.some((joint) => tops[joint] !== tops[joints[0]]))) {
      scenes[0].nodes = [nodes.push({ name: '', children: scenes[0].nodes }) - 1];
    }
  }

  /** Where the target of one of the model's tracks is now. A material may be there twice. */
  #placesOf(model: Model, { kind, index }: TrackTarget): (number | undefined)[] {
    if (kind === 'material' || kind === 'texture') {
      return this.#materials.get(model.materials[index]) ?? [];
    }
    const list = kind === 'light' ? model.lights : kind === 'camera' ? model.lenses : model.nodes;
    return [this.#indices.get(list[index])];
  }

  #addClips(model: Model): void {
    const playing = model.playingClips?.() ?? [];
    model.data.clips.forEach((original, at) => {
      const tracks = original.tracks.flatMap((track) =>
        this.#placesOf(model, track.target).flatMap((index) =>
          index === undefined ? [] : { ...track, target: { ...track.target, index } },
        ),
      );
      if (tracks.length === 0) return;
      const clip: Clip = { ...original, tracks };
      this.data.clips.push(this.#withSource(clip, documentOf(model).animations, at));
      const weight = playing.find((layer) => layer.clip === original)?.weight;
      if (weight) this.data.playing.push({ clip, weight });
    });
  }
}

/** The nodes and all below them, each with its own transform but none of its ancestors'. */
export function capture(roots: readonly SceneNode[], onlyVisible = true): Capture {
  return new Capturer(roots, onlyVisible).data;
}
