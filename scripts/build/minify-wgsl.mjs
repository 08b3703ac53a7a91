const WORD = /[\p{XID_Continue}.]/u;
/** Pairs of characters that are one token, or open a comment, when nothing parts them. */
const FUSING = new Set('&& || -> -- ++ == != >= <= >> << += -= *= /= %= &= |= ^= // /*'.split(' '));

/** WGSL's block comments nest, so no single expression can find their end. */
function withoutComments(source) {
  let code = '';
  let depth = 0;
  for (let at = 0; at < source.length; at++) {
    if (source.startsWith('/*', at)) {
      depth++;
      at++;
    } else if (depth > 0 && source.startsWith('*/', at)) {
      depth--;
      at++;
      code += ' ';
    } else if (depth === 0 && source.startsWith('//', at)) {
      while (at + 1 < source.length && source[at + 1] !== '\n') at++;
    } else if (depth === 0) {
      code += source[at];
    }
  }
  return code;
}

/** Drops comments and every space that no two tokens need between them. */
export function minifyWgsl(source) {
  const code = withoutComments(source).trim();
  return code.replace(/\s+/g, (space, at) => {
    const before = code[at - 1];
    const after = code[at + space.length];
    return (WORD.test(before) && WORD.test(after)) || FUSING.has(before + after) ? ' ' : '';
  });
}
