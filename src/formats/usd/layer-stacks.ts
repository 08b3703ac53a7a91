// The layers of one model, which arrive in rounds, and the stacks that their sublayers make.
import type { Reading } from '../reading.js';
import { asNumber, asTexts, fieldOf, type LayerOffset, type PrimSpec } from './layer.js';
import { assetPath } from './paths.js';
import { parseUsda } from './usda/parse-usda.js';
import { parseUsdc } from './usdc/parse-usdc.js';

/** `path` is from the model's folder. That of a package leads on to its first layer. */
export interface LayerFile {
  path: string;
  bytes: Uint8Array;
}

export type LayerOutcome = LayerFile | { failure: string };

export interface Layer {
  path: string;
  root: PrimSpec;
  timeCodesPerSecond: number;
}

/** What one layer says of a prim. The offset leads to the time codes of its stack, or of the stage. */
export interface Opinion extends LayerOffset {
  layer: Layer;
  spec: PrimSpec;
}

/** The roots of a layer and its sublayers, strongest first. */
export type LayerStack = Opinion[];

export const NO_OFFSET: LayerOffset = { offset: 0, scale: 1 };

/** First `inner`, then `outer`. */
export function chainOffsets(outer: LayerOffset, inner: LayerOffset): LayerOffset {
  return { offset: outer.offset + outer.scale * inner.offset, scale: outer.scale * inner.scale };
}

/** The offset that `from` wrote for `to`, with the change in the length of a time code. */
export function offsetBetween(from: Layer, to: Layer, written?: LayerOffset): LayerOffset {
  const [offset = 0, scale = 1] = [written?.offset, written?.scale].map(asNumber);
  const rate = from.timeCodesPerSecond / to.timeCodesPerSecond;
  return { offset, scale: (scale > 0 ? scale : 1) * rate };
}

function parseLayer({ path, bytes }: LayerFile, reading: Reading, label: string): Layer {
  const isBinary = bytes[0] === 'P'.charCodeAt(0);
  const root = (isBinary ? parseUsdc : parseUsda)(bytes, reading, label);
  const rates = ['timeCodesPerSecond', 'framesPerSecond'].map((name) => fieldOf(root.fields, name));
  const timeCodesPerSecond = rates.map(asNumber).find((rate) => rate! > 0) ?? 24;
  return { path, root, timeCodesPerSecond };
}

export class LayerStacks {
  readonly root: Layer;
  /** The layers that were asked for and have not been added yet. */
  readonly wanted = new Set<string>();
  /** A string says why there is none. */
  readonly #layers = new Map<string, Layer | string>();
  readonly #stacks = new Map<Layer, LayerStack>();

  constructor(
    file: LayerFile,
    private readonly reading: Reading,
  ) {
    this.root = parseLayer(file, reading, '');
    this.#layers.set(file.path, this.root);
  }

  add(path: string, outcome: LayerOutcome): void {
    this.wanted.delete(path);
    const layer =
      'failure' in outcome
        ? outcome.failure
        : parseLayer(outcome, this.reading, path.slice(0, 200));
    this.#layers.set(path, layer);
  }

  /** Undefined while any of its layers is wanted, and empty if the layer cannot be had. */
  stackAt(path: string): LayerStack | undefined {
    const layer = this.#layerAt(path);
    if (!layer) return layer === null ? [] : undefined;
    const known = this.#stacks.get(layer);
    if (known) return known;
    const stack: LayerStack = [];
    if (!this.#gather(layer, NO_OFFSET, stack, 0)) return undefined;
    this.#stacks.set(layer, stack);
    return stack;
  }

  #layerAt(path: string): Layer | null | undefined {
    const layer = this.#layers.get(path);
    if (layer === undefined) this.wanted.add(path);
    if (typeof layer !== 'string') return layer;
    this.reading.warn('left-out', `a layer was left out (${layer})`);
    return null;
  }

  #gather(layer: Layer, offset: LayerOffset, stack: LayerStack, depth: number): boolean {
    // A second mention, or a cycle, could add only opinions that the first overrides.
    if (stack.some((known) => known.layer === layer)) return true;
    this.reading.check('maxDepth', depth);
    const { fields } = layer.root;
    stack.push({ layer, spec: layer.root, ...offset });
    const offsets = fieldOf(fields, 'subLayerOffsets') as LayerOffset[] | undefined;
    let complete = true;
    for (const [index, asset] of asTexts(fieldOf(fields, 'subLayers')).entries()) {
      const sublayer = this.#layerAt(assetPath(asset, layer.path));
      if (sublayer === undefined) complete = false;
      if (!sublayer) continue;
      const inner = chainOffsets(offset, offsetBetween(layer, sublayer, offsets?.[index]));
      if (!this.#gather(sublayer, inner, stack, depth + 1)) complete = false;
    }
    return complete;
  }
}
