import { readFileSync } from 'node:fs';
import { marked } from 'marked';

/** The fenced blocks of a Markdown file, as `{ language, code, heading }`. */
export function snippetsOf(file) {
  const snippets = [];
  let heading;
  marked.walkTokens(marked.lexer(readFileSync(file, 'utf8')), ({ type, lang, text }) => {
    if (type === 'heading') heading = text;
    if (type === 'code') snippets.push({ language: lang, code: text, heading });
  });
  return snippets;
}
