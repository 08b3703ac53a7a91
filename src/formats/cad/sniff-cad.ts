import type { Head } from '../format.js';

/** IFC is written the same way, and is told apart by its schema. */
export function isStep(text: string): boolean {
  return /^\s*(\/\*[^]*?\*\/\s*)?ISO-10303-21\s*;/.test(text);
}

/** Column 73 of its first line names the start section, or the global one, and 80 ends the number 1. */
export function sniffIges({ bytes }: Head): boolean {
  const line = String.fromCharCode(...bytes.subarray(0, 83));
  return /^(\xef\xbb\xbf)?[^\0\r\n]{72}[SG][ 0]{6}1/.test(line);
}
