import { create } from './dom.js';

/** Each group's name is the class that colours it. */
const TOKENS = {
  html: /(?<comment><!--[^]*?-->)|(?<tag><\/?[\w-]+|>)|(?<string>"[^"]*")|(?<=\s)(?<attribute>[\w-]+)(?=[^<>]*>)/g,
  js: /(?<comment>\/\/.*)|(?<string>'[^']*'|`[^`]*`)|\b(?<keyword>as|await|const|for|from|function|import|let|new|of)\b|\b(?<number>\d[\d.]*)/g,
};

/** Fills `element` with coloured source, which stays text. */
export function showCode(element, source, language = 'html') {
  const pieces = [];
  let end = 0;
  for (const { 0: text, index, groups } of source.matchAll(TOKENS[language])) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    pieces.push(source.slice(end, index), create('span', { class: kind }, text));
    end = index + text.length;
  }
  element.replaceChildren(...pieces, source.slice(end));
  return element;
}
