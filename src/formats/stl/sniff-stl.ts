// A binary STL has no signature. It is told by its count of facets, and by their numbers.
import type { Format, Head } from '../format.js';
import { HEADER_BYTES, MAX_FACETS, TRIANGLE_BYTES } from './binary-layout.js';

const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function declaredFacets(bytes: Uint8Array): number {
  return bytes.length >= HEADER_BYTES ? viewOf(bytes).getUint32(HEADER_BYTES - 4, true) : NaN;
}

/** The sizes of the first facets' coordinates. Not of the normals: exporters write anything there. */
function magnitudesOf(bytes: Uint8Array, facets: number): number[] {
  const view = viewOf(bytes);
  const count = Math.min(facets, Math.floor((bytes.length - HEADER_BYTES) / TRIANGLE_BYTES));
  return Array.from({ length: count * 9 }, (_, i) => {
    const at = HEADER_BYTES + Math.floor(i / 9) * TRIANGLE_BYTES + (3 + (i % 9)) * 4;
    return Math.abs(view.getFloat32(at, true));
  });
}

const isSane = (magnitude: number): boolean =>
  magnitude === 0 || (magnitude >= 1e-30 && magnitude < 1e9);

/** Whether the file is as long as its header says. Until it ends, it can only be ruled out. */
export function sniffStlSize({ bytes, size }: Head): ReturnType<Format['sniff']> {
  const facets = declaredFacets(bytes);
  if (!(facets > 0 && facets < MAX_FACETS)) return false;
  const declared = HEADER_BYTES + facets * TRIANGLE_BYTES;
  if (size !== undefined || bytes.length > declared) return declared === size;
  const magnitudes = magnitudesOf(bytes, 1024);
  return magnitudes.filter(isSane).length > 0.9 * magnitudes.length && 'unsure';
}

/** For a file that is cut off or has a wrong count: its first facets hold sane numbers. */
export function looksLikeFacets({ bytes, size }: Head): boolean {
  if (size === undefined && declaredFacets(bytes) >= MAX_FACETS) return false;
  const magnitudes = magnitudesOf(bytes, 16);
  return magnitudes.every(isSane) && magnitudes.some(Boolean);
}
