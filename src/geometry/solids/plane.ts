import { checkCounts, checkSizes, checkVertexCount } from '../checks.js';
import { Draft } from '../draft.js';
import type { Mesh } from '../mesh.js';
import { attempt, type Result } from '../result.js';
import { addSheet } from './sheet.js';

/** Faces +Y, with the top of the image towards -Z. */
export function plane(width = 1, depth = 1, widthSegments = 1, depthSegments = 1): Result<Mesh> {
  return attempt(() => {
    checkSizes({ width, depth });
    checkCounts(1, { widthSegments, depthSegments });
    checkVertexCount((widthSegments + 1) * (depthSegments + 1), { widthSegments, depthSegments });
    const draft = new Draft();
    addSheet(draft, [0, 0, 0], [width, 0, 0], [0, 0, -depth], widthSegments, depthSegments);
    return draft.finish();
  });
}
