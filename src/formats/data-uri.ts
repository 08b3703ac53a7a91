import { TaosError } from '../base/errors.js';
import { TimeSlicer } from '../base/time-slicer.js';
import type { Download } from './download.js';

const CHARACTERS_PER_STEP = 2 ** 18;

/** One character for each byte. */
function unescapeBytes(text: string): string {
  return text.replace(/%([\da-f]{2})|[^\0-\x7f]+/gi, (match, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : unescapeBytes(encodeURIComponent(match)),
  );
}

/** Takes any media type, line breaks, escapes, missing padding and the URL-safe alphabet. */
export async function decodeDataUri(
  uri: string,
  file: Download,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const start = uri.indexOf(',') + 1;
  const base64 = /;\s*base64\s*,$/i.test(uri.slice(0, start));
  file.expect(Math.floor((uri.length - start) * (base64 ? 0.75 : 1 / 3)) - 2);
  const slicer = new TimeSlicer(signal);
  let bytes = new Uint8Array(base64 ? Math.ceil((uri.length - start) * 0.75) : 0);
  let length = 0;
  const append = (binary: string): void => {
    for (let i = 0; i < binary.length; i++) bytes[length++] = binary.charCodeAt(i);
  };
  try {
    if (start === 0) throw new SyntaxError('There is no comma.');
    if (!base64) {
      const binary = unescapeBytes(uri.slice(start));
      bytes = new Uint8Array(binary.length);
      append(binary);
      return bytes;
    }
    const text = uri.includes('%', start) ? unescapeBytes(uri.slice(start)) : uri.slice(start);
    let digits = '';
    for (let at = 0; at < text.length; at += CHARACTERS_PER_STEP) {
      digits += text
        .slice(at, at + CHARACTERS_PER_STEP)
        .replace(/[\s=_-]/g, (odd) => (odd === '-' ? '+' : odd === '_' ? '/' : ''));
      const whole = digits.length - (digits.length % 4);
      append(atob(digits.slice(0, whole)));
      digits = digits.slice(whole);
      if (slicer.due) await slicer.pause();
    }
    append(atob(digits));
    return bytes.subarray(0, length);
  } catch (cause) {
    signal?.throwIfAborted();
    throw new TaosError('invalid-model', `${file.name}: its encoding is broken.`, { cause });
  }
}
