import type { ModelData, Track } from '../model-data.js';
import { placeAtRest, type Model } from '../model.js';
import { SceneNode } from '../node.js';
import { POSITION, ROTATION, SCALE } from '../transform-store.js';
import { CopiedNodes } from './copied-nodes.js';
import { turn } from './interpolation.js';
import type { KeyCursor } from './key-cursor.js';
import { LONGEST_RUN, TransformSampler, type Destinations } from './transform-sampler.js';

/** Where each property is in a node's record, and its value if a file leaves it out. */
export const TRANSFORM_PROPERTIES = {
  position: { field: POSITION, unmoved: [0, 0, 0] },
  rotation: { field: ROTATION, unmoved: [0, 0, 0, 1] },
  scale: { field: SCALE, unmoved: [1, 1, 1] },
};

export type TransformProperty = keyof typeof TRANSFORM_PROPERTIES;

/** The two weights of a cross-fade sum to 1 only up to rounding. */
export const FULL_WEIGHT = 1 - 1e-9;

/** Numbers from one value to the next, in `samples` and at rest. A vector leaves the last unused. */
const VALUE_LENGTH = 4;
/** The values of one run, on their way to be blended. */
const samples = new Float64Array(LONGEST_RUN * VALUE_LENGTH);

/** How far `turnTowards` and `moveTowards` go. As an argument it would be boxed for each call. */
const share = new Float64Array(1);

function moveTowards(own: Float64Array, at: number, other: Float64Array, from: number): void {
  for (let i = 0; i < 3; i++) own[at + i] += (other[from + i] - own[at + i]) * share[0];
}

/** Spherical interpolation, the short way. */
function turnTowards(own: Float64Array, at: number, other: Float64Array, from: number): void {
  const ownX = own[at];
  const ownY = own[at + 1];
  const ownZ = own[at + 2];
  const ownW = own[at + 3];
  const otherX = other[from];
  const otherY = other[from + 1];
  const otherZ = other[from + 2];
  const otherW = other[from + 3];
  const dot = ownX * otherX + ownY * otherY + ownZ * otherZ + ownW * otherW;
  const { from: kept, to: taken } = turn.weigh(dot, share[0]);
  own[at] = ownX * kept + otherX * taken;
  own[at + 1] = ownY * kept + otherY * taken;
  own[at + 2] = ownZ * kept + otherZ * taken;
  own[at + 3] = ownW * kept + otherW * taken;
}

function restOf(data: ModelData, index: number, property: TransformProperty): readonly number[] {
  const rest = data.nodes[index];
  const placed = rest.matrix ? placeAtRest(new SceneNode(), rest, data) : rest;
  return placed[property] ?? TRANSFORM_PROPERTIES[property].unmoved;
}

/** All of a clip's tracks for one transform property. It writes straight into the nodes' records. */
export class TransformTracks {
  /** For each track: its node, that node's index, and its value at rest. */
  readonly nodes: SceneNode[];
  readonly #indices: Uint32Array;
  readonly #rests: Float64Array;
  readonly #sampler: TransformSampler;
  readonly #inRecords: Destinations;
  readonly #inSamples: Destinations;
  readonly #copied: CopiedNodes;
  readonly #field: number;
  readonly #rotates: boolean;

  /** `weights` has what each node has had of this property in the present pose, from any clip. */
  constructor(
    model: Model,
    private readonly property: TransformProperty,
    tracksByCursor: Map<KeyCursor, Track[]>,
    private readonly weights: Float64Array,
  ) {
    this.#field = TRANSFORM_PROPERTIES[property].field;
    this.#rotates = property === 'rotation';
    this.#sampler = new TransformSampler(this.#rotates, tracksByCursor);
    const indices = this.#sampler.tracks.map(({ target }) => target.index);
    this.#indices = Uint32Array.from(indices);
    this.nodes = indices.map((index) => model.nodes[index]);
    this.#copied = new CopiedNodes(this.nodes);
    this.#inRecords = {
      pages: this.nodes.map(({ numbers }) => numbers),
      offsets: Uint16Array.from(this.nodes, ({ offset }) => offset + this.#field),
    };
    this.#inSamples = {
      pages: indices.map(() => samples),
      offsets: new Uint16Array(indices.length),
    };
    for (const { start, end } of this.#sampler.runs) {
      for (let i = start; i < end; i++) this.#inSamples.offsets[i] = (i - start) * VALUE_LENGTH;
    }
    this.#rests = new Float64Array(indices.length * VALUE_LENGTH);
    indices.forEach((index, track) => {
      this.#rests.set(restOf(model.data, index, property), track * VALUE_LENGTH);
    });
  }

  /** Shows the values at the cursors, for a clip that plays alone. */
  write(): void {
    const { runs } = this.#sampler;
    for (let i = 0; i < runs.length; i++) this.#sampler.sample(runs[i], this.#inRecords);
    this.#updateCopies();
  }

  restore(): void {
    for (let track = 0; track < this.nodes.length; track++) {
      this.#replace(track, this.#rests, track * VALUE_LENGTH);
    }
    this.#updateCopies();
  }

  /** The first layer to reach a node replaces its value, and later ones move it to their mean. */
  blend({ weight }: { weight: number }): void {
    const { runs } = this.#sampler;
    const { weights } = this;
    for (let i = 0; i < runs.length; i++) {
      const { start, end } = runs[i];
      this.#sampler.sample(runs[i], this.#inSamples);
      for (let track = start, from = 0; track < end; track++, from += VALUE_LENGTH) {
        const index = this.#indices[track];
        const before = weights[index];
        weights[index] = before + weight;
        if (before === 0) this.#replace(track, samples, from);
        else {
          share[0] = weight / (before + weight);
          this.#approach(track, samples, from);
        }
      }
    }
    this.#updateCopies();
  }

  /** Makes up with the rest value whatever the layers' weights lack of 1. */
  fillWithRest(): void {
    const { weights } = this;
    for (let track = 0; track < this.nodes.length; track++) {
      const index = this.#indices[track];
      if (weights[index] > FULL_WEIGHT) continue;
      share[0] = 1 - weights[index];
      weights[index] = 1;
      this.#approach(track, this.#rests, track * VALUE_LENGTH);
    }
    this.#updateCopies();
  }

  #replace(track: number, values: Float64Array, from: number): void {
    const page = this.#inRecords.pages[track];
    const at = this.#inRecords.offsets[track];
    page[at] = values[from];
    page[at + 1] = values[from + 1];
    page[at + 2] = values[from + 2];
    if (this.#rotates) page[at + 3] = values[from + 3];
  }

  #approach(track: number, values: Float64Array, from: number): void {
    const { pages, offsets } = this.#inRecords;
    if (this.#rotates) turnTowards(pages[track], offsets[track], values, from);
    else moveTowards(pages[track], offsets[track], values, from);
  }

  /** Whoever has asked for a node's arrays may still hold them. Only such a node has a matrix. */
  #updateCopies(): void {
    const nodes = this.#copied.current;
    for (let i = 0; i < nodes.length; i++) {
      const { numbers, offset, local } = nodes[i];
      const array = local![this.property];
      for (let k = 0; k < array.length; k++) array[k] = numbers[offset + this.#field + k];
      nodes[i].exactMatrix = null;
    }
  }
}
