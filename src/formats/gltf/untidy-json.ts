import { messageOf } from '../../base/errors.js';
import type { ReadContext } from '../model-reader.js';

/** A string, whole or left open, or one of the things to mend outside strings. */
const UNTIDY = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\b(?:nan|inf|infinity)\b|,(?=\s*[\]}])/gi;

/** Reads what hand-made writers emit: NaN and Infinity, a comma too many, raw tabs in names. */
export function parseUntidyJson(bytes: Uint8Array, context: ReadContext): unknown {
  const text = new TextDecoder().decode(bytes);
  try {
    const json = JSON.parse(
      text.replace(UNTIDY, (found) => {
        if (found[0] === '"') return found.replace(/\p{Cc}/gu, ' ');
        return found === ',' ? ' ' : 'null';
      }),
    );
    context.warn('repaired', 'its JSON is not strictly valid');
    return json;
  } catch (error) {
    const isGltf = /"(asset|accessors|meshes|nodes|scenes|bufferViews)"/.test(text);
    const cause = `its JSON is broken or cut off (${messageOf(error)})`;
    throw context.error(isGltf ? 'invalid-model' : 'not-a-model', cause);
  }
}
