function addBuffers(value: object, buffers: Set<ArrayBufferLike>): void {
  if (ArrayBuffer.isView(value)) return void buffers.add(value.buffer);
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    if (member && typeof member === 'object') addBuffers(member, buffers);
  }
}

/** The memory behind all the typed arrays in a value, for moving it to or from a worker. */
export function buffersOf(value: unknown): Transferable[] {
  const buffers = new Set<ArrayBufferLike>();
  addBuffers([value], buffers);
  return [...buffers];
}
