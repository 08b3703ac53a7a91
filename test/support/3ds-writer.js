const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const text = (name) => Buffer.from(`${name}\0`, 'latin1');

function chunk(id, ...fields) {
  const body = Buffer.concat(fields);
  return Buffer.concat([shorts(id), longs(body.length + 6), body]);
}

const track = (id, key) => chunk(id, shorts(0), longs(0, 0, 1, 0), shorts(0), floats(...key));

/**
 * A roof of two triangles at a right angle, whose ridge runs from (5, 0, 1) to (5, 1, 1). The first
 * is red. `masks` are their smoothing groups, and each use is `[position, [angle, ...axis]]`.
 */
export function roof3ds({ masks = [1, 1], uses = [] } = {}) {
  const red = chunk(
    0xafff,
    chunk(0xa000, text('Red')),
    chunk(0xa020, chunk(0x11, Buffer.of(255, 0, 0))),
    chunk(0xa050, chunk(0x30, shorts(25))),
  );
  const triangles = chunk(
    0x4100,
    chunk(0x4110, shorts(4), floats(5, 0, 1, 5, 1, 1, 4, 0, 0, 6, 0, 0)),
    chunk(0x4140, shorts(4), floats(0, 0, 0, 1, 1, 0, 1, 1)),
    chunk(0x4160, floats(1, 0, 0, 0, 1, 0, 0, 0, 1, 5, 0, 0)),
    chunk(
      0x4120,
      shorts(2, 0, 1, 2, 0, 1, 0, 3, 0),
      chunk(0x4130, text('Red'), shorts(1, 0)),
      chunk(0x4150, longs(...masks)),
    ),
  );
  const nodes = uses.map(([position, rotation], number) =>
    chunk(
      0xb002,
      chunk(0xb030, shorts(number)),
      chunk(0xb010, text('Roof'), shorts(0, 0, 0xffff)),
      track(0xb020, position),
      track(0xb021, rotation),
    ),
  );
  return chunk(
    0x4d4d,
    chunk(2, longs(3)),
    chunk(0x3d3d, red, chunk(0x4000, text('Roof'), triangles)),
    chunk(0xb000, ...nodes),
  );
}
