// Names in text formats, which have no stated encoding and no way to quote a `#`.

/** A `#` after a blank starts a comment, but "Material #25" and "Color #ff0000" are names. */
const COMMENT = /[ \t]#(?!\d|[\da-f]{3,8}\b)/i;
const ENDING = /\.[a-z]\w{1,3}["']?(?=[ \t]+#(?!\d)|$)/i;

const utf8 = new TextDecoder();
/** Gives each byte a character of its own, and leaves ASCII as it is. */
const bytewise = new TextDecoder('latin1');

export interface Name {
  /** Equal only for equal bytes. It holds the whole line, since any `#` may belong to the name. */
  key: string;
  /** What to show. */
  text: string;
  /** Meshes and parts are numbered by it. */
  label: string;
}

/** `trim` would also take the byte 0xA0, which is part of a letter in many encodings. */
function trimBlanks(text: string): string {
  return /[^ \t](.*[^ \t])?/s.exec(text)?.[0] ?? '';
}

export function withoutComment(line: string): string {
  return trimBlanks(line.split(COMMENT, 1)[0]);
}

/** The text up to any `#` but a number's. Hotspots depend on this rule, so it must not change. */
export function labelOf(text: string): string {
  return text.split(/\s#(?!\d)/, 1)[0].trim();
}

export function nameOf(line: Uint8Array): Name {
  const text = utf8.decode(line);
  return {
    key: trimBlanks(bytewise.decode(line)),
    text: withoutComment(text).trim(),
    label: labelOf(text),
  };
}

/** A line that names a file, less its comment. A `#` before the file's ending is part of the name. */
export function fileNameIn(text: string): string {
  const [line] = text.split(/[ \t]#[ \t]/, 1);
  const ending = ENDING.exec(line);
  return ending ? line.slice(0, ending.index + ending[0].length).trim() : withoutComment(line);
}

/** A model's file name without its ending. Bytes and `blob:` URLs have none. */
export function stemOf(modelName: string): string | undefined {
  return /^(?!blob:)(.+)\.\w+$/.exec(modelName)?.[1];
}
