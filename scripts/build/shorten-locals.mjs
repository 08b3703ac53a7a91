// Renames the parameters and variables of WGSL functions. Nothing outside a function can name them.
const TOKEN = /\.?\d[\w.]*|[\p{XID_Start}_]\p{XID_Continue}*|\s+|./gu;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const SHORT_NAMES = ['', ...'0123456789'].flatMap((digit) =>
  LETTERS.map((letter) => letter + digit),
);
const DECLARING = new Set(['let', 'var', 'const']);

/** The index of the token that closes the bracket at `start`. */
function closingIndex(tokens, start, open, close) {
  for (let at = start, depth = 0; at < tokens.length; at++) {
    if (tokens[at] === open) depth++;
    if (tokens[at] === close && --depth === 0) return at;
  }
  throw new Error(`A "${open}" is never closed in: ${tokens.slice(start, start + 20).join('')}`);
}

/** `tokens` run from the "(" after a function's name to its last "}". */
function shortenFunction(tokens) {
  const taken = new Set(tokens.filter((_, at) => tokens[at - 1] !== '.'));
  const free = SHORT_NAMES.filter((name) => !taken.has(name));
  const bodyStart = tokens.indexOf('{');
  const result = [...tokens];
  /** What is in scope, innermost last, each with the index at which its scope ends. */
  let locals = [];

  function declare(at, from, until) {
    result[at] = free[locals.length] ?? tokens[at];
    locals.push({ name: tokens[at], short: result[at], from, until });
  }

  for (let at = 0; at < bodyStart; at++) {
    if (tokens[at + 1] === ':') declare(at, bodyStart, tokens.length);
  }

  const blockEnds = [];
  for (let at = bodyStart; at < tokens.length; at++) {
    const token = tokens[at];
    locals = locals.filter(({ until }) => until > at);
    while (blockEnds.at(-1) < at) blockEnds.pop();
    // The variable of a `for` lives until the loop's body ends.
    if (token === '{' || token === 'for') {
      blockEnds.push(closingIndex(tokens, tokens.indexOf('{', at), '{', '}'));
    } else if (DECLARING.has(token)) {
      at = tokens[at + 1] === '<' ? closingIndex(tokens, at + 1, '<', '>') + 1 : at + 2;
      // Its own initialiser still sees what the name meant before.
      declare(at, tokens.indexOf(';', at), blockEnds.at(-1));
    } else if (token === '@') {
      at++;
    } else if (tokens[at - 1] !== '.') {
      result[at] = locals.findLast(({ name, from }) => name === token && from < at)?.short ?? token;
    }
  }
  return result;
}

/** `code` must have no comments and no needless spaces. */
export function shortenLocals(code) {
  const tokens = code.match(TOKEN) ?? [];
  for (let at = tokens.indexOf('fn'); at >= 0; at = tokens.indexOf('fn', at + 1)) {
    const start = tokens.indexOf('(', at);
    const end = closingIndex(tokens, tokens.indexOf('{', start), '{', '}') + 1;
    tokens.splice(start, end - start, ...shortenFunction(tokens.slice(start, end)));
  }
  return tokens.join('');
}
