import assert from 'node:assert/strict';
import validator from 'gltf-validator';

/** Fails on any error that Khronos's validator finds. */
export async function assertValidGltf(bytes) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  assert.deepEqual(
    errors.slice(0, 5).map(({ code, pointer, message }) => `${code} at ${pointer}: ${message}`),
    [],
  );
}

/** The document in a GLB. */
export function jsonOfGlb(bytes) {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return JSON.parse(file.toString('utf8', 20, 20 + file.readUInt32LE(12)));
}
