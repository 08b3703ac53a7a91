// The colours of surfaces, from the presentation styles of ISO 10303-46.
import type { Vec3, Vec4 } from '../../../base/vectors.js';
import { linearFromSrgb } from '../../srgb.js';
import { groupedBy, type Entity, type ExchangeFile } from './exchange-file.js';

/** Each one's place in the list has its red, green and blue as bits. */
const NAMED_COLORS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
/** From an assignment to a colour are seven steps, and few branches. */
const MAX_STYLE_ENTITIES = 64;

const clamped = (level: number): number => Math.min(Math.max(level, 0), 1);

function rgbOf(entity: Entity): Vec3 | undefined {
  if (entity.is(/^COLOUR_RGB/)) {
    const levels = entity.numbers();
    return [0, 1, 2].map((at) => linearFromSrgb(clamped(levels[at] ?? 0))) as Vec3;
  }
  const bits = entity.is(/DEFINED_COLOUR/) ? NAMED_COLORS.indexOf(entity.text().toLowerCase()) : -1;
  return bits < 0 ? undefined : [bits & 1, (bits >> 1) & 1, bits >> 2];
}

function colorOfStyle(styled: Entity): Vec4 | undefined {
  const usages = styled.links(1).flatMap((assignment) => assignment.links(0));
  const reached = usages.filter((usage) => usage.is(/^SURFACE_STYLE_USAGE/));
  for (let at = 0; at < reached.length && reached.length < MAX_STYLE_ENTITIES; at++) {
    const surfaces = reached[at].links().filter((next) => !next.is(/^CURVE_STYLE/));
    reached.push(...surfaces.slice(0, MAX_STYLE_ENTITIES));
  }
  const rgb = reached.map(rgbOf).find(Boolean);
  const transparency = reached.find((entity) => entity.is(/^SURFACE_STYLE_TRANSPARENT/));
  return rgb && [...rgb, 1 - clamped(transparency?.numbers()[0] ?? 0)];
}

export class Styles {
  /** The styled items of a face, a solid or any other item, with those that override last. */
  readonly of: (item: Entity | undefined) => Entity[];

  constructor(file: ExchangeFile) {
    const styled = [...file.all(/^STYLED_ITEM$/), ...file.all(/^OVER_RIDING_STYLED_ITEM$/)];
    // A style by context is for one use of a part, and all uses share their look here.
    const forAll = styled.filter((item) => !item.link(1)?.is(/BY_CONTEXT/));
    this.of = groupedBy(forAll, (item) => item.links(2));
  }

  /** Linear, with alpha. */
  colorOf(item: Entity | undefined): Vec4 | undefined {
    return this.of(item).map(colorOfStyle).findLast(Boolean);
  }
}
