/** The bytes that are written to buffers while `work` runs, by each buffer's label. */
export async function bytesWrittenBy(work) {
  const written = {};
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (
    buffer,
    offset,
    data,
    start = 0,
    length = data.length - start,
  ) {
    written[buffer.label] = (written[buffer.label] ?? 0) + length * data.BYTES_PER_ELEMENT;
    writeBuffer.call(this, buffer, offset, data, start, length);
  };
  try {
    await work();
  } finally {
    GPUQueue.prototype.writeBuffer = writeBuffer;
  }
  return written;
}
