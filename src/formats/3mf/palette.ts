import type { Vec4 } from '../../base/vectors.js';
import type { Material } from '../../scene/material.js';
import { plainMaterial } from '../polygons/plain-material.js';
import type { Coat } from './coats.js';
import type { Texture2d } from './resources.js';
import type { SlicerProject } from './slicer-project.js';

/** For painting whose file does not say what is loaded: hues a golden angle apart. */
function anyColor(filament: number): Vec4 {
  const level = (phase: number): number => 0.35 + 0.33 * Math.cos(2.4 * filament + phase);
  return [level(0), level(2.1), level(4.2), 1];
}

/** A model's materials, each made once. */
export class Palette {
  /** The materials that have a base colour map, which only the page can add. */
  readonly maps: [material: number, texture: Texture2d][] = [];
  readonly #known = new Map<string, number>();

  constructor(
    private readonly materials: Material[],
    private readonly filamentColors: SlicerProject['filamentColors'],
  ) {}

  ofCoat({ name = '', display, color, texture }: Coat, blends = color[3] < 1): number {
    const key = JSON.stringify([name, display, color, texture, blends]);
    if (!this.#known.has(key)) {
      this.#known.set(key, this.materials.length);
      if (texture) this.maps.push([this.materials.length, texture]);
      const alphaMode = blends ? 'blend' : 'opaque';
      this.materials.push(plainMaterial({ name, ...display, baseColor: color, alphaMode }));
    }
    return this.#known.get(key)!;
  }

  /** Filaments count from 1. A slicer takes the first for one that is not loaded. */
  ofFilament(filament: number): number {
    const colors = this.filamentColors;
    const number = colors[0] && !colors[filament - 1] ? 1 : filament;
    const color = colors[number - 1] ?? (number > 1 ? anyColor(number) : undefined);
    if (!color) return this.ofCoat({ color: plainMaterial().baseColor });
    return this.ofCoat({ name: `Filament ${number}`, color: [color[0], color[1], color[2], 1] });
  }
}
