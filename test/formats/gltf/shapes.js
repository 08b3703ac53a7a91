import { Fixture } from './fixture.js';

/** Adds a unit square of `cells` by `cells` quads that faces +Z. `uOf` maps x to u. */
export function grid(cells, uOf = (x) => x, file = new Fixture()) {
  const side = cells + 1;
  const [position, normal, uv] = [3, 3, 2].map((size) => new Float32Array(side * side * size));
  const indices = new (side * side > 0xffff ? Uint32Array : Uint16Array)(cells * cells * 6);
  for (let vertex = 0, corner = 0; vertex < side * side; vertex++) {
    const [column, row] = [vertex % side, Math.floor(vertex / side)];
    position.set([column / cells, row / cells], vertex * 3);
    uv.set([uOf(column / cells), 1 - row / cells], vertex * 2);
    normal[vertex * 3 + 2] = 1;
    if (column === cells || row === cells) continue;
    for (const step of [0, 1, side, 1, side + 1, side]) indices[corner++] = vertex + step;
  }
  file.show(
    {
      POSITION: file.accessor(position, 'VEC3', { min: [0, 0, 0], max: [1, 1, 0] }),
      NORMAL: file.accessor(normal, 'VEC3'),
      TEXCOORD_0: file.accessor(uv, 'VEC2'),
    },
    { indices: file.accessor(indices, 'SCALAR') },
  );
  return file;
}

/** `count` meshes, each with accessors and a node of its own. */
export function crowd(count, cells = 7) {
  const file = new Fixture();
  for (let i = 0; i < count; i++) grid(cells, undefined, file);
  return file;
}
