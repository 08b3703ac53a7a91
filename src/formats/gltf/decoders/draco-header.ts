// From the Draco bitstream specification, version 2.2.

const MESH = 1;
const EDGEBREAKER = 1;
const HAS_METADATA = 0x8000;
const HEADER_BYTES = 11;

/**
 * How much a Draco stream says it holds, which is what the decoder will allocate whatever the
 * glTF says. Seams may add vertices. Undefined if it is not a stream or ends early.
 */
export function readDracoCounts(
  bytes: Uint8Array,
): { vertices: number; faces: number } | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = HEADER_BYTES;
  const byte = (): number => view.getUint8(at++);
  const word = (): number => view.getUint32((at += 4) - 4, true);
  const varint = (): number => {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const part = byte();
      value += (part & 0x7f) * 2 ** shift;
      if (part < 0x80) break;
    }
    return value;
  };
  const skip = (length: number): void => void (at += length);
  const skipMetadata = (): void => {
    for (let entries = varint(); entries > 0; entries--) {
      skip(byte());
      skip(varint());
    }
    for (let nested = varint(); nested > 0; nested--) {
      skip(byte());
      skipMetadata();
    }
  };

  try {
    if (String.fromCharCode(...bytes.subarray(0, 5)) !== 'DRACO') return undefined;
    const [major, minor, type, method] = bytes.subarray(5, 9);
    if (view.getUint16(9, true) & HAS_METADATA) {
      for (let attributes = varint(); attributes > 0; attributes--) {
        varint();
        skipMetadata();
      }
      skipMetadata();
    }
    if (type !== MESH) return { vertices: word(), faces: 0 };
    const current = major > 2 || (major === 2 && minor >= 2);
    if (method !== EDGEBREAKER) {
      const count = current ? varint : word;
      return { faces: count(), vertices: count() };
    }
    const count = major >= 2 ? varint : word;
    byte();
    // Older streams start with a count of added vertices.
    if (!current) count();
    return { vertices: count(), faces: count() };
  } catch {
    return undefined;
  }
}
