// Turns a 3MF's build into nodes.
import type { Sliced } from '../../base/sliced.js';
import type { ModelData, NodeData, PartData } from '../../scene/model-data.js';
import type { Reading } from '../reading.js';
import type { ZipArchive } from '../zip/archive.js';
import { Package } from './package.js';
import { Palette } from './palette.js';
import { PartBuilder } from './part-builder.js';
import {
  NONE,
  type ModelObject,
  type ModelPart,
  type Reference,
  type Texture2d,
} from './resources.js';
import { readProject, type SlicerProject, type Volume } from './slicer-project.js';

const MILLIMETER = 0.001;

/** A model without its images, which cannot cross from a worker. */
export interface Untextured {
  model: ModelData;
  maps: Palette['maps'];
  images: Map<string, Uint8Array>;
}

/** What has been made of an object or a volume: its parts, and a mesh for each default material. */
interface Built {
  parts: PartData[];
  meshes: Map<number, number>;
}

/** What an object takes from those above it. */
interface Lineage {
  ancestors: Set<ModelObject>;
  filament: number;
  volume?: Volume;
}

class ModelBuilder {
  readonly model: ModelData;
  readonly palette: Palette;
  readonly #parts: PartBuilder;
  readonly #built = new Map<ModelObject | Volume, Built>();

  constructor(
    private readonly files: Package,
    private readonly root: ModelPart,
    private readonly project: SlicerProject,
    private readonly reading: Reading,
  ) {
    this.model = reading.emptyModel();
    this.palette = new Palette(this.model.materials, project.filamentColors);
    const hasAlpha = ({ path }: Texture2d): boolean => files.hasAlpha(path);
    this.#parts = new PartBuilder(this.palette, project.dialect, hasAlpha, reading);
  }

  /** Gives the node's index. */
  async place(from: ModelPart, { id, path, matrix }: Reference, above: Lineage): Promise<number> {
    const { reading } = this;
    const entry = path ? this.files.find(path) : undefined;
    if (path && !entry) throw reading.error('invalid-model', `it lacks ${path}`, from.path);
    const part = entry ? await this.files.part(entry) : from;
    const object = part.objects.get(id);
    if (!object) throw reading.error('invalid-model', `it has no object ${id}`, part.path);
    const { ancestors, volume } = above;
    if (ancestors.has(object)) {
      throw reading.error('invalid-model', `object ${id} is a component of itself`, part.path);
    }
    reading.check('maxDepth', ancestors.add(object).size);

    const settings = part === this.root ? this.project.objects.get(id) : undefined;
    const filament = volume?.filament ?? settings?.filament ?? above.filament;
    const [node, index] = this.#addNode(volume?.name ?? settings?.name ?? object.name, volume);
    if (matrix) node.matrix = matrix;
    const volumes = settings?.volumes ?? [];
    if (object.mesh) await reading.run(this.#addMeshes(node, part, object, volumes, filament));
    for (const [at, component] of object.components.entries()) {
      // Parts that share a mesh share an id, and are listed in their components' order.
      const volume =
        volumes[at]?.id === component.id ? volumes[at] : volumes.find((v) => v.id === component.id);
      node.children.push(await this.place(part, component, { ancestors, filament, volume }));
    }
    ancestors.delete(object);
    if (reading.slicer.due) await reading.slicer.pause();
    return index;
  }

  #addNode(name: string, volume?: Volume): [NodeData, number] {
    const node: NodeData = { name, children: [] };
    if (volume && volume.role !== 'part') node.hidden = true;
    if (volume?.role === 'negative') {
      this.reading.warn('left-out', 'its negative volumes are not cut out of their objects');
    }
    this.reading.check('maxNodes', this.model.nodes.push(node));
    return [node, this.model.nodes.length - 1];
  }

  *#addMeshes(
    node: NodeData,
    part: ModelPart,
    object: ModelObject,
    volumes: Volume[],
    filament: number,
  ): Sliced {
    const scale = (part.metersPerUnit ?? NaN) / (this.root.metersPerUnit ?? MILLIMETER) || 1;
    const ranged = volumes.filter(({ range }) => range);
    if (ranged.length < 2 && scale === 1) {
      node.mesh = yield* this.#meshOf(part, object, undefined, volumes[0]?.filament ?? filament);
      return;
    }
    for (const volume of ranged.length > 0 ? ranged : [undefined]) {
      const [child, index] = this.#addNode(volume?.name ?? '', volume);
      child.scale = [scale, scale, scale];
      child.mesh = yield* this.#meshOf(part, object, volume, volume?.filament ?? filament);
      node.children.push(index);
    }
  }

  *#meshOf(
    part: ModelPart,
    object: ModelObject,
    volume: Volume | undefined,
    filament: number,
  ): Sliced<number | undefined> {
    const built = this.#built.get(volume ?? object) ?? {
      parts: yield* this.#parts.partsOf(part, object, volume?.range),
      meshes: new Map(),
    };
    this.#built.set(volume ?? object, built);
    if (built.parts.length === 0) return undefined;
    if (!built.meshes.has(filament)) {
      const parts = built.parts.map(({ mesh, material }) => ({
        mesh,
        material: material === NONE ? this.palette.ofFilament(filament) : material,
      }));
      built.meshes.set(filament, this.model.meshes.length);
      this.model.meshes.push({ name: volume?.name ?? object.name, parts, morphNames: [] });
    }
    return built.meshes.get(filament);
  }
}

/** The objects that no other uses, for a file whose build is empty. */
function unusedObjects({ objects }: ModelPart): Reference[] {
  const components = [...objects.values()].flatMap((object) => object.components);
  const used = new Set(components.filter(({ path }) => !path).map(({ id }) => id));
  return [...objects.keys()].filter((id) => !used.has(id)).map((id) => ({ id }));
}

export async function buildModel(archive: ZipArchive, reading: Reading): Promise<Untextured> {
  const files = new Package(archive, reading);
  const root = await files.rootPart();
  const builder = new ModelBuilder(files, root, await readProject(archive, reading), reading);
  const { model, palette } = builder;
  const nodes: number[] = [];
  for (const item of root.items.length > 0 ? root.items : unusedObjects(root)) {
    nodes.push(await builder.place(root, item, { ancestors: new Set(), filament: 1 }));
  }
  if (model.meshes.length === 0) {
    const isSliced = archive.entries.some(({ path }) => path.endsWith('.gcode'));
    const cause = isSliced
      ? 'it holds only G-code. Save the project instead'
      : 'it has no triangles';
    throw reading.error('invalid-model', `it has nothing to draw: ${cause}`);
  }
  if (root.items.length === 0)
    reading.warn('repaired', 'its build is empty, so all its objects are shown');
  model.scenes.push({ name: '', nodes });
  model.space = { metersPerUnit: root.metersPerUnit ?? MILLIMETER, upAxis: 'z' };

  const images = new Map<string, Uint8Array>();
  for (const path of new Set(palette.maps.map(([, texture]) => texture.path))) {
    const entry = files.find(path);
    if (entry) images.set(path, await archive.unpack(entry));
    else reading.warn('left-out', `it lacks the texture ${path.slice(0, 200)}`);
  }
  return { model, maps: palette.maps, images };
}
