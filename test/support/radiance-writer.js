/** A Radiance file of the given lines of header, its size line, and raw bytes. */
export function radiance(size, body, header = ['FORMAT=32-bit_rle_rgbe']) {
  const text = ['#?RADIANCE', ...header, '', size, ''].join('\n');
  return Uint8Array.from([...new TextEncoder().encode(text), ...body.flat(2)]);
}
