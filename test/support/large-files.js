// Files that are just large enough to be read as streams, and by a worker.

/** Facet number i has the corners (i, 0, 0), (i, 1, 0) and (i, 0, 1). */
export function largeStl(count = 100_000, declared = count) {
  const bytes = Buffer.alloc(84 + count * 50);
  bytes.writeUInt32LE(declared, 80);
  for (let i = 0; i < count; i++) {
    [i, 0, 0, i, 1, 0, i, 0, 1].forEach((it, k) => bytes.writeFloatLE(it, 96 + i * 50 + k * 4));
  }
  return bytes;
}

/** Point number i is red, and at (i, i % 7, 0). `more` goes at the end of the header. */
export function largePly(count = 300_000, declared = count, more = '') {
  const properties = ['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue'];
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${declared}\n`;
  const rows = Buffer.alloc(count * 15);
  for (let i = 0; i < count; i++) {
    rows.writeFloatLE(i, i * 15);
    rows.writeFloatLE(i % 7, i * 15 + 4);
    rows[i * 15 + 12] = 255;
  }
  const text = `${header}${properties.map((it) => `property ${it}\n`).join('')}${more}end_header\n`;
  return Buffer.concat([Buffer.from(text), rows]);
}

/** A wavy grid of `side` by `side` vertices, with UVs and normals. `start` goes before it. */
export function largeObj(side = 200, start = '') {
  const lines = [];
  for (let i = 0; i < side * side; i++) {
    const [x, y] = [i % side, Math.floor(i / side)];
    lines.push(`v ${x}.125 ${y}.001 ${Math.sin(i).toFixed(6)}`, `vt ${x / side} ${y / side}`);
    lines.push('vn 0.000000 0.000000 1.000000');
    if (x === 0 || y === 0) continue;
    const corners = [i - side, i - side + 1, i + 1, i];
    lines.push(`f ${corners.map((it) => `${it}/${it}/${it}`).join(' ')}`);
  }
  return Buffer.from(`${start}${lines.join('\n')}\n`);
}
