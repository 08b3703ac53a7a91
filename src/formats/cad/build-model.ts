// Makes a node for each use of a part, and one mesh for all the uses of a body.
import { entryOf } from '../../base/maps.js';
import type { Sliced } from '../../base/sliced.js';
import type { Vec4 } from '../../base/vectors.js';
import type { ModelData, NodeData } from '../../scene/model-data.js';
import { plainMaterial } from '../polygons/plain-material.js';
import type { Reading } from '../reading.js';
import type { Body, Definition, Structure, Tessellation } from './structure.js';

export interface CadFile {
  /** From the model's own file, for which it is empty. */
  path: string;
  structure: Structure;
  /** The files that it refers to, by the names that it has for them. */
  others: Map<string, CadFile | undefined>;
}

const MILLIMETER = 0.001;
/** Squares of larger numbers overflow the GPU's floats. */
const MAX_COORDINATE = 1e18;

export class ModelBuilder {
  readonly #model: ModelData;
  readonly #nodesOfBodies = new Map<Body, NodeData[]>();
  readonly #materials = new Map<string, number>();
  readonly #ancestors = new Set<Definition>();

  constructor(private readonly reading: Reading) {
    this.#model = reading.emptyModel();
  }

  /** Those that the tree has. */
  get bodies(): Body[] {
    return [...this.#nodesOfBodies.keys()];
  }

  *addTree(file: CadFile): Sliced {
    const { roots, definitions, millimetersPerUnit } = file.structure;
    const nodes: number[] = [];
    for (const root of roots) {
      const node = this.#addNode(definitions[root].name, nodes);
      // Back to the file's own unit, which is what `units` says the size of.
      if (millimetersPerUnit !== 1) {
        node.scale = [1 / millimetersPerUnit, 1 / millimetersPerUnit, 1 / millimetersPerUnit];
      }
      yield* this.#fill(node, file, definitions[root]);
    }
    this.#model.scenes.push({ name: '', nodes });
    this.#model.space = { metersPerUnit: millimetersPerUnit * MILLIMETER, upAxis: 'z' };
  }

  /** Once every body is tessellated. */
  *addMeshes(): Sliced<ModelData> {
    const { meshes } = this.#model;
    for (const [body, nodes] of this.#nodesOfBodies) {
      const { parts, origin, hasGaps } = body.shape as Tessellation;
      const name = nodes[0].name;
      if (hasGaps) {
        this.reading.warn('left-out', 'some faces could not be turned into triangles', name);
      }
      if (parts.length === 0) continue;
      const ownParts = parts.map(({ mesh, color }) => {
        const { position, normal } = mesh.attributes;
        this.reading.reserve(position.byteLength * (normal ? 2 : 1) + mesh.indices!.byteLength);
        const alpha = body.color?.[3] ?? 1;
        return { mesh, material: this.#materialOf(color ? [...color, alpha] : body.color) };
      });
      const mesh = meshes.push({ name, parts: ownParts, morphNames: [] }) - 1;
      for (const node of nodes) {
        if (origin) Object.assign(this.#addNode('', node.children), { position: origin, mesh });
        else node.mesh = mesh;
      }
      yield;
    }
    return this.#model;
  }

  #addNode(name: string, siblings: number[]): NodeData {
    const node: NodeData = { name, children: [] };
    siblings.push(this.#model.nodes.length);
    this.reading.check('maxNodes', this.#model.nodes.push(node));
    return node;
  }

  *#fill(node: NodeData, file: CadFile, definition: Definition): Sliced {
    const { reading } = this;
    const place = definition.name.slice(0, 200);
    if (this.#ancestors.has(definition)) {
      throw reading.error('invalid-model', 'this assembly is a part of itself', place);
    }
    reading.check('maxDepth', this.#ancestors.add(definition).size);
    const { definitions, bodies } = file.structure;
    for (const index of definition.bodies) {
      const body = bodies[index];
      const holder = definition.bodies.length > 1 ? this.#addNode(body.name, node.children) : node;
      entryOf(this.#nodesOfBodies, body, () => []).push(holder);
    }
    for (const { definition: used, matrix } of definition.uses) {
      if (matrix?.some((value) => !(Math.abs(value) < MAX_COORDINATE))) {
        throw reading.error('invalid-model', 'a part is placed too far out to draw', place);
      }
      const child = this.#addNode(definitions[used].name, node.children);
      if (matrix) child.matrix = matrix;
      yield* this.#fill(child, file, definitions[used]);
    }
    const other = file.others.get(definition.file ?? '');
    for (const root of other?.structure.roots ?? []) {
      const { definitions, roots } = other!.structure;
      // A file's one product is the part that refers to it, and so needs no second node.
      const holder = roots.length > 1 ? this.#addNode(definitions[root].name, node.children) : node;
      yield* this.#fill(holder, other!, definitions[root]);
    }
    this.#ancestors.delete(definition);
    yield;
  }

  #materialOf(baseColor?: Vec4): number {
    const key = `${baseColor}`;
    if (!this.#materials.has(key)) {
      const alphaMode = baseColor && baseColor[3] < 1 ? 'blend' : 'opaque';
      const material = plainMaterial(baseColor && { baseColor, alphaMode });
      this.#materials.set(key, this.#model.materials.push(material) - 1);
    }
    return this.#materials.get(key)!;
  }
}
