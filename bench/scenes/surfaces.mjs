const { sin, cos, PI } = Math;

/** Each normal is the cross product of the slopes towards the vertex's neighbours in the grid. */
function gridNormals(positions, columns, rows) {
  const normals = new Float32Array(positions.length);
  const at = (column, row) => 3 * (row * (columns + 1) + column);
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const left = at((column + columns - 1) % columns, row);
      const right = at((column + 1) % columns, row);
      const below = at(column, Math.max(row - 1, 0));
      const above = at(column, Math.min(row + 1, rows));
      const ux = positions[right] - positions[left];
      const uy = positions[right + 1] - positions[left + 1];
      const uz = positions[right + 2] - positions[left + 2];
      const vx = positions[above] - positions[below];
      const vy = positions[above + 1] - positions[below + 1];
      const vz = positions[above + 2] - positions[below + 2];
      const x = uy * vz - uz * vy;
      const y = uz * vx - ux * vz;
      const z = ux * vy - uy * vx;
      const length = Math.sqrt(x * x + y * y + z * z);
      normals[at(column, row)] = x / length;
      normals[at(column, row) + 1] = y / length;
      normals[at(column, row) + 2] = z / length;
    }
  }
  return normals;
}

/**
 * `2 * columns * rows` triangles around the Y axis. `profile(v, angle)` gives `[radius, height]`
 * for v from 0 to 1; the radius must stay above 0.
 */
export function lathe(columns, rows, profile) {
  const vertexCount = (columns + 1) * (rows + 1);
  const positions = new Float32Array(3 * vertexCount);
  const indices = new (vertexCount < 0xffff ? Uint16Array : Uint32Array)(6 * columns * rows);
  let corner = 0;
  for (let row = 0, vertex = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, vertex++) {
      // The last column lies exactly on the first, so that the seam is closed.
      const angle = (2 * PI * (column % columns)) / columns;
      const [radius, height] = profile(row / rows, angle);
      positions[3 * vertex] = radius * sin(angle);
      positions[3 * vertex + 1] = height;
      positions[3 * vertex + 2] = radius * cos(angle);
      if (row === rows || column === columns) continue;
      const above = vertex + columns + 1;
      indices.set([vertex, vertex + 1, above + 1, vertex, above + 1, above], corner);
      corner += 6;
    }
  }
  return { positions, normals: gridNormals(positions, columns, rows), indices };
}

/** `radiusAt(polar, angle)` is the distance from the centre. Each pole has a pinhole. */
export function ball(columns, rows, radiusAt) {
  return lathe(columns, rows, (v, angle) => {
    const polar = PI * (0.001 + 0.998 * v);
    const radius = radiusAt(polar, angle);
    return [radius * sin(polar), -radius * cos(polar)];
  });
}

/** Small surfaces as one mesh. */
export function joined(surfaces) {
  let vertexCount = 0;
  const indices = surfaces.flatMap((surface) => {
    const first = vertexCount;
    vertexCount += surface.positions.length / 3;
    return Array.from(surface.indices, (index) => first + index);
  });
  const all = (name) => new Float32Array(surfaces.flatMap((surface) => [...surface[name]]));
  return {
    positions: all('positions'),
    normals: all('normals'),
    indices: new Uint16Array(indices),
  };
}
