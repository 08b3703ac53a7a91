// The multi-material painting of PrusaSlicer's TriangleSelector, which Bambu Studio and OrcaSlicer
// share. A triangle's text is a tree, depth first, in hexadecimal digits read from the right. A
// digit's low two bits count the sides that are halved. Its high two name the corner that the split
// is measured from, or for a leaf the filament, with 3 for one that further digits give.

/** A slicer stops at edges of about 0.05 mm, which is far short of this. */
const MAX_DEPTH = 64;

export interface Canvas {
  /** Adds the vertex half way between two. */
  midpoint(a: number, b: number): number;
  /** Filaments count from 1, and 0 is unpainted. */
  fill(a: number, b: number, c: number, filament: number): void;
}

type Triangle = [number, number, number];

/** The children of a triangle, the last first, as they are written. */
function split(corners: Triangle, sides: number, first: number, canvas: Canvas): Triangle[] {
  const [a, b, c] = [0, 1, 2].map((step) => corners[(first + step) % 3]);
  if (sides === 1) {
    const bc = canvas.midpoint(b, c);
    return [
      [bc, c, a],
      [a, b, bc],
    ];
  }
  const [ab, ca] = [canvas.midpoint(a, b), canvas.midpoint(c, a)];
  if (sides === 2) {
    return [
      [b, c, ca],
      [ab, b, ca],
      [a, ab, ca],
    ];
  }
  const bc = canvas.midpoint(b, c);
  return [
    [ab, bc, ca],
    [bc, c, ca],
    [ab, b, bc],
    [a, ab, ca],
  ];
}

/** The two families write filaments past the 16th differently. A text that is cut short ends unpainted. */
export function paintTriangle(
  corners: Triangle,
  text: string,
  dialect: 'prusa' | 'bambu',
  canvas: Canvas,
): void {
  let left = text.length;
  const next = (): number => (left > 0 ? parseInt(text[--left], 16) || 0 : 0);
  const highFilament = (): number => {
    let digit = next();
    if (dialect === 'prusa') return digit === 14 ? 17 + next() + 16 * next() : 3 + digit;
    let filament = 3;
    for (; digit === 15; digit = next()) filament += 15;
    return filament + digit;
  };
  const visit = (triangle: Triangle, depth: number): void => {
    const digit = depth < MAX_DEPTH ? next() : 0;
    const [sides, high] = [digit & 3, digit >> 2];
    if (sides === 0) return canvas.fill(...triangle, high === 3 ? highFilament() : high);
    for (const child of split(triangle, sides, high, canvas)) visit(child, depth + 1);
  };
  visit(corners, 0);
}
