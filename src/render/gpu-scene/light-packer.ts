import type { Vec3 } from '../../base/vectors.js';
import type { StorageTable } from '../../gpu/storage-table.js';
import type { SceneNode } from '../../scene/node.js';
import { isFill, isRanged } from '../../scene/light.js';
import { addFill } from '../lighting/fill-light.js';

/** As `Light` in shaders/lighting/lighting.wgsl. */
export const LIGHT_LENGTH = 16;
export const SHADOW_FIELD = 7;

export interface PackedLights {
  readonly table: StorageTable;
  /** The nodes of the packed lights. Those without a range come first. */
  readonly nodes: SceneNode[];
  globalCount: number;
  /** Ambient and hemisphere light as a linear function of direction: a row for each channel. */
  readonly fill: Float32Array;
  /** Rises when any light changes. */
  version: number;
}

/** Lights are plain values, so packing them is also how a change is noticed. */
export class LightPacker {
  readonly #nextFill = new Float32Array(12);
  #changed = false;

  constructor(private readonly packed: PackedLights) {}

  pack(lightNodes: SceneNode[], origin: Vec3): void {
    const { packed } = this;
    const { nodes, table } = packed;
    const lastCount = nodes.length;
    const fill = this.#nextFill.fill(0);
    let count = 0;
    this.#changed = false;
    table.reserve(lightNodes.length * LIGHT_LENGTH);
    for (let ranged = 0; ranged < 2; ranged++) {
      packed.globalCount = count;
      for (const node of lightNodes) {
        const light = node.light!;
        if (!node.worldVisible || Number(isRanged(light)) !== ranged) continue;
        if (isFill(light)) addFill(fill, node);
        else {
          this.#packOne(node, count * LIGHT_LENGTH, origin);
          nodes[count++] = node;
        }
      }
    }
    nodes.length = count;
    for (let i = 0; i < fill.length; i++) this.#changed ||= fill[i] !== packed.fill[i];
    packed.fill.set(fill);
    if (this.#changed) table.touch(0, count * LIGHT_LENGTH);
    if (this.#changed || count !== lastCount) packed.version++;
  }

  #set(at: number, value: number): void {
    const { floats } = this.packed.table;
    this.#changed ||= floats[at] !== Math.fround(value || 0);
    floats[at] = value || 0;
  }

  #packOne({ light, worldMatrix: m }: SceneNode, at: number, origin: readonly number[]): void {
    const { type, color, intensity, range, innerAngle, outerAngle, shadow } = light!;
    const length = Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]);
    for (let i = 0; i < 3; i++) {
      this.#set(at + i, m[12 + i] - origin[i]);
      this.#set(at + 4 + i, color[i] * intensity);
      this.#set(at + 8 + i, -m[8 + i] / length);
    }
    const outer = Math.cos(outerAngle);
    const coneScale = type === 'spot' ? 1 / Math.max(Math.cos(innerAngle) - outer, 1e-3) : 0;
    this.#set(at + 3, isRanged(light!) ? 1 / (range * range) : 0);
    this.#set(at + 11, Number(type === 'directional'));
    this.#set(at + 12, coneScale);
    this.#set(at + 13, type === 'spot' ? -outer * coneScale : 1);
    // The shader reads what the shadow pass puts in SHADOW_FIELD; this only marks the wish.
    this.#set(at + 14, Number(shadow));
  }
}
