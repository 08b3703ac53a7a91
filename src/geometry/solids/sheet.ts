import type { Vec3 } from '../../base/vectors.js';
import type { Draft } from '../draft.js';
import { combine, cross, divide } from '../math.js';

/** A rectangle around `center`. `right` and `up` are its whole sides, as seen from the front. */
export function addSheet(
  draft: Draft,
  center: Vec3,
  right: Vec3,
  up: Vec3,
  columns: number,
  rows: number,
): void {
  const normal = cross(right, up);
  // Counting from the middle gives neighbouring sheets the same points along a shared edge.
  const offset = (share: number, count: number): number =>
    (Math.round(share * count) - count / 2) / count;
  draft.grid(
    divide(rows, (v) =>
      divide(columns, (u) => {
        const position = combine([center, 1], [right, offset(u, columns)], [up, -offset(v, rows)]);
        return draft.vertex(position, normal, right, [u, v]);
      }),
    ),
  );
}
