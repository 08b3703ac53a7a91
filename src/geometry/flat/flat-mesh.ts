import type { Vec2 } from '../../base/vectors.js';
import { Draft } from '../draft.js';
import { addFace } from '../fill.js';
import type { Mesh } from '../mesh.js';
import type { Points2 } from '../outline.js';
import { refuse } from '../result.js';

/** A part of an ellipse whose axes are X and Y, counter-clockwise from `start`. */
export interface Arc {
  center: Vec2;
  radii: Vec2;
  start: number;
  sweep: number;
}

/** A mesh in XY that faces +Z, with the outline that its ring and bounds are made from. */
export interface FlatMesh extends Mesh {
  /** The edge of the mesh: the outer contour counter-clockwise, then holes clockwise. */
  contours: Vec2[][];
  /** The true curves that the contours approximate. */
  arcs: Arc[];
}

export function addFlatFace(draft: Draft, contours: readonly Points2[], frame?: Points2): void {
  addFace(draft, contours, { place: ([x, y]) => [x, y, 0], x: [1, 0, 0], y: [0, 1, 0], frame });
}

/** The image spans the shape's bounds. */
export function filled(contours: Vec2[][], arcs: Arc[] = []): FlatMesh {
  const draft = new Draft();
  addFlatFace(draft, contours);
  return { ...draft.finish(), contours, arcs };
}

export function checkFlat(shape: FlatMesh): void {
  if (!shape?.contours?.length) refuse('shape', shape, 'must be the mesh of a flat shape');
}
