/** A file as a list of pieces, so that large arrays are copied only once, at the end. */
export class ByteList {
  readonly pieces: Uint8Array[] = [];
  length = 0;

  /** Returns where the data starts. It is not copied, so it must not change. */
  add({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    this.pieces.push(new Uint8Array(buffer, byteOffset, byteLength));
    return (this.length += byteLength) - byteLength;
  }

  align(multiple: number, filler = 0): void {
    const excess = this.length % multiple;
    if (excess) this.add(new Uint8Array(multiple - excess).fill(filler));
  }
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}
