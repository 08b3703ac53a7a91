// Turns a property into the colours and textures that are drawn for it.
import type { Vec2, Vec4 } from '../../base/vectors.js';
import type { Material } from '../../scene/material.js';
import type { ModelPart, PropertyGroup, Texture2d } from './resources.js';

/** Each costs a copy of its triangles. */
const MAX_LAYERS = 8;

/** One layer of a surface, at one corner. Those above the first are blended over it. */
export interface Coat {
  name?: string;
  display?: Partial<Material>;
  color: Vec4;
  texture?: Texture2d;
  uv?: Vec2;
}

export type AlphaTest = (texture: Texture2d) => boolean;

function displayOf(part: ModelPart, id: number, index: number): Coat['display'] {
  const displays = part.displays.get(id);
  return displays?.[index] ?? displays?.[0];
}

/** Undefined if the group or the index is not there. */
function coatOf(
  part: ModelPart,
  group: PropertyGroup | undefined,
  index: number,
): Coat | undefined {
  if (!group || group.kind === 'layers' || !(index >= 0 && Number.isInteger(index))) return;
  if (group.kind === 'materials') {
    const base = group.entries[index];
    if (!base) return;
    const display = displayOf(part, base.display, 0) ?? displayOf(part, group.display, index);
    // Writers that know no alpha leave it at 0.
    const [red, green, blue, alpha] = base.color;
    return { name: base.name, display, color: [red, green, blue, alpha || 1] };
  }
  const size = group.kind === 'colors' ? 4 : 2;
  const values = group.values.slice(index * size, (index + 1) * size);
  if (values.length === 0) return;
  return group.kind === 'colors'
    ? { display: displayOf(part, group.display, index), color: values as Vec4 }
    : { color: [1, 1, 1, 1], texture: part.textures.get(group.texture), uv: values as Vec2 };
}

/** Merges `coat` into the top of the stack where one material can do for both, or else adds it. */
function blend(stack: Coat[], coat: Coat, multiplies: boolean, hasAlpha: AlphaTest): void {
  const top = stack.at(-1)!;
  const alpha = coat.color[3];
  if (multiplies && !(top.texture && coat.texture)) {
    top.color = top.color.map((level, channel) => level * coat.color[channel]) as Vec4;
    if (coat.texture) Object.assign(top, { texture: coat.texture, uv: coat.uv });
  } else if (multiplies) {
    // One material has one colour map, and the lower is the likelier to be the picture.
  } else if (coat.texture && !hasAlpha(coat.texture)) {
    stack.splice(0, stack.length, coat);
  } else if (!coat.texture && !top.texture && stack.length === 1) {
    const mix = (level: number, channel: number): number =>
      level * (1 - alpha) + alpha * (channel < 3 ? coat.color[channel] : 1);
    top.color = top.color.map(mix) as Vec4;
  } else stack.push(coat);
}

/** From the bottom up. Every index of a group that gives any coats gives as many. */
export function coatsOf(
  part: ModelPart,
  pid: number,
  index: number,
  hasAlpha: AlphaTest,
): Coat[] | undefined {
  const group = part.groups.get(pid);
  const isLayered = group?.kind === 'layers';
  const [pids, indices] = isLayered ? [group.pids, group.entries[index]] : [[pid], [index]];
  if (!indices) return undefined;
  const stack: Coat[] = [];
  const isOnMaterial = part.groups.get(pids[0])?.kind === 'materials';
  for (let layer = 0; layer < Math.min(pids.length, MAX_LAYERS); layer++) {
    const coat = coatOf(part, part.groups.get(pids[layer]), indices[layer] ?? 0);
    if (!coat) return undefined;
    if (layer === 0) {
      if (!isOnMaterial) coat.color[3] = 1;
      stack.push(coat);
      continue;
    }
    // What lies directly on a material is always mixed with it.
    const method = isLayered && !(isOnMaterial && layer === 1) && group.blendMethods[layer - 1];
    blend(stack, coat, method === 'multiply', hasAlpha);
  }
  return stack.length > 0 ? stack : undefined;
}

/** A group with no more colours than this gives a material for each, which a page can change. */
const MAX_PALETTE = 64;

/**
 * Triangles of a group for which this is the same can share their materials. It is the index of a
 * material or of a plain colour, or -1 where the colour goes with the vertices.
 */
export function finishOf(part: ModelPart, pid: number, p1: number, isFlat: boolean): number {
  const group = part.groups.get(pid);
  if (group?.kind === 'materials') return p1;
  if (group?.kind === 'colors') {
    const isPalette = isFlat && group.values.length <= MAX_PALETTE * 4;
    return isPalette || part.displays.has(group.display) ? p1 : -1;
  }
  const isOnMaterial =
    group?.kind === 'layers' && part.groups.get(group.pids[0])?.kind === 'materials';
  return isOnMaterial ? (group.entries[p1]?.[0] ?? 0) : -1;
}
