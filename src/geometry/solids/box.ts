import { checkCounts, checkSizes, checkVertexCount } from '../checks.js';
import { Draft } from '../draft.js';
import type { Mesh } from '../mesh.js';
import { attempt, type Result } from '../result.js';
import { addSheet } from './sheet.js';

/** Each face shows the whole image. */
export function box(
  width = 1,
  height = 1,
  depth = 1,
  widthSegments = 1,
  heightSegments = 1,
  depthSegments = 1,
): Result<Mesh> {
  return attempt(() => {
    const counts = { widthSegments, heightSegments, depthSegments };
    checkSizes({ width, height, depth });
    checkCounts(1, counts);
    const [x, y, z] = Object.values(counts);
    checkVertexCount(2 * ((x + 1) * (y + 1) + (y + 1) * (z + 1) + (z + 1) * (x + 1)), counts);
    const draft = new Draft();
    for (const side of [1, -1]) {
      addSheet(draft, [(side * width) / 2, 0, 0], [0, 0, -side * depth], [0, height, 0], z, y);
      addSheet(draft, [0, (side * height) / 2, 0], [width, 0, 0], [0, 0, -side * depth], x, z);
      addSheet(draft, [0, 0, (side * depth) / 2], [side * width, 0, 0], [0, height, 0], x, y);
    }
    return draft.finish();
  });
}
