import { boundsOfPositions, isEmpty } from '../../geometry/bounds.js';
import { framedBounds } from '../../scene/extent.js';
import type { Part, SceneNode } from '../../scene/node.js';
import { copyCountOf, copyMatrixOf, isMorphed, posedPositions, skinOf } from '../../scene/pose.js';
import type { DebugLines, LinesInput, Pen } from './debug-lines.js';

const PART: Pen = { color: [0.02, 0.45, 1], width: 1, hidden: 0.18 };
const FRAMING: Pen = { color: [1, 0.36, 0.01], width: 2, hidden: 0.3 };
/** More would only fill the picture. */
const MOST_BOXES = 25_000;

function drawCopy(lines: DebugLines, node: SceneNode, part: Part, copy: number): void {
  const { bounds, attributes } = part.mesh;
  if (isEmpty(bounds)) return;
  if (skinOf(node, part) || isMorphed(node, part)) {
    const positions = new Float64Array(attributes.position.length);
    lines.box(PART, boundsOfPositions(posedPositions(node, part, positions, copy)));
  } else {
    lines.box(PART, bounds, copyMatrixOf(node, copy));
  }
}

/** A box around each part in its present pose, and one around all that framing covers. */
export function composeBounds(lines: DebugLines, { scene, warn }: LinesInput): void {
  let boxes = 0;
  scene.traverse((node) => {
    if (!node.worldVisible) return false;
    for (const part of node.shape?.parts ?? []) {
      const copies = copyCountOf(node, part);
      for (let copy = 0; copy < copies && boxes++ < MOST_BOXES; copy++) {
        drawCopy(lines, node, part, copy);
      }
    }
  });
  if (boxes > MOST_BOXES) {
    warn({ code: 'left-out', message: `debug="bounds" shows the first ${MOST_BOXES} parts.` });
  }
  const framed = framedBounds(scene);
  if (!isEmpty(framed)) lines.box(FRAMING, framed);
}
