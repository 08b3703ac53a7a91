import { entryOf } from '../../base/maps.js';
import type { Topology } from '../../geometry/mesh.js';
import { withoutComment, type Name } from '../polygons/names.js';
import type { Batch, Group, Offshoot, Polygons } from '../polygons/polygons.js';

const UNNAMED: Name = { key: '', text: '', label: '' };

/**
 * Sorts faces into objects, groups and batches by the names in force. Of names that share a label
 * but not their bytes, the first has the group or the batch, and the others get offshoots.
 */
export class Outline {
  #objectName = UNNAMED;
  #groupName = UNNAMED;
  #material = UNNAMED;
  /** These are made at their first face, so that empty ones leave no node. */
  #object?: Group;
  readonly #groupsByLabel = new Map<string, Group>();
  readonly #groupsByKey = new Map<string, Group>();
  readonly #offshoots = new Map<Group, Map<string, Offshoot>>();
  #batch?: Batch;
  #offshoot?: Offshoot;

  constructor(private readonly polygons: Polygons) {}

  useMaterial(name: Name): void {
    this.#material = name;
    this.#batch = undefined;
  }

  /** Groups lie inside their object. Naming one again adds to it. */
  startGroup(name: Name): void {
    this.#groupName = name;
    this.#batch = undefined;
  }

  startObject(name: Name): void {
    this.#objectName = name;
    this.#object = undefined;
    this.#groupsByLabel.clear();
    this.#groupsByKey.clear();
    this.startGroup(UNNAMED);
  }

  endFace(topology: Topology, smoothingGroup: number): void {
    const { polygons } = this;
    if (this.#batch?.topology !== topology) this.#chooseBatch(topology);
    if (this.#offshoot) polygons.handOver(polygons.faceEnds.length, this.#offshoot);
    polygons.endFace(this.#batch!, smoothingGroup);
  }

  #chooseBatch(topology: Topology): void {
    const { polygons } = this;
    const { key, text, label } = this.#material;
    const [labelled, group] = this.#currentGroups();
    const batch = (this.#batch = polygons.batchOf(labelled, topology, key, label));
    polygons.materialNames.set(key, text);
    this.#offshoot = undefined;
    if (group === labelled && batch.material === key) return;
    const known = entryOf(this.#offshoots, group, () => new Map());
    this.#offshoot = entryOf(known, `${topology} ${key}`, () =>
      polygons.addOffshoot(batch, group, key),
    );
  }

  /** The first group with the label in force, and the one with the very name. */
  #currentGroups(): [Group, Group] {
    const { polygons } = this;
    const object = this.#objectName;
    const { key, text, label } = this.#groupName;
    const exact = withoutComment(key);
    const isObject = label === '' || label === object.label;
    if (isObject || object.label) this.#object ??= polygons.addGroup(object.text);
    if (isObject && (exact === '' || exact === withoutComment(object.key))) {
      return [this.#object!, this.#object!];
    }
    const parent = object.label ? this.#object : undefined;
    if (!isObject && !this.#groupsByLabel.has(label)) {
      const first = polygons.addGroup(text, parent);
      this.#groupsByLabel.set(label, first);
      this.#groupsByKey.set(exact, first);
    }
    return [
      isObject ? this.#object! : this.#groupsByLabel.get(label)!,
      entryOf(this.#groupsByKey, exact, () => ({ name: text, parent, batches: new Map() })),
    ];
  }
}
