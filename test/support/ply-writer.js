export const PLY_FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

const ARRAYS = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  uint16: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  float: Float32Array,
  float32: Float32Array,
  double: Float64Array,
};

/** Each element is `[name, properties, rows]`, such as `['vertex', ['float x'], [[1], [2]]]`. */
export function ply(format, elements) {
  const header = elements.flatMap(([name, properties, rows]) => [
    `element ${name} ${rows.length}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const encode = ([type, value]) => {
    const bytes = Buffer.from(ARRAYS[type].of(value).buffer);
    return format === 'binary_big_endian' ? bytes.reverse() : bytes;
  };
  const body = elements.flatMap(([, properties, rows]) =>
    rows.flatMap((row) => {
      const fields = row.flatMap((value, i) => {
        const [type, lengthType, itemType] = properties[i].split(' ');
        if (type !== 'list') return [[type, value]];
        return [[lengthType, value.length], ...value.map((item) => [itemType, item])];
      });
      if (format !== 'ascii') return fields.map(encode);
      return Buffer.from(`${fields.map(([, value]) => value).join(' ')}\n`);
    }),
  );
  const lines = ['ply', `format ${format} 1.0`, ...header, 'end_header', ''];
  return Buffer.concat([Buffer.from(lines.join('\n')), ...body]);
}
