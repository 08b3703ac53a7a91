function buffersIn(value: unknown): ArrayBufferLike[] {
  if (ArrayBuffer.isView(value)) return [value.buffer];
  return value && typeof value === 'object' ? Object.values(value).flatMap(buffersIn) : [];
}

/** The memory behind all the typed arrays in a value, for moving it to or from a worker. */
export function buffersOf(value: unknown): Transferable[] {
  return [...new Set(buffersIn(value))];
}
