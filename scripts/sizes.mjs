// npm run sizes [-- CHUNK...]: the bytes of each source file in the built chunks whose names start
// with a CHUNK. By default that is the core, which is what a plain model's first picture needs.
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { eachMapping, TraceMap } from '@jridgewell/trace-mapping';
import { DIST, listFiles } from './paths.mjs';

const gzipped = (text) => gzipSync(text).length;

/** The chunk's text in order, as pieces that each come from one source. */
function piecesOf(file) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const starts = [];
  eachMapping(new TraceMap(readFileSync(`${file}.map`, 'utf8')), (mapping) => starts.push(mapping));
  return starts.map(({ source, generatedLine, generatedColumn }, index) => {
    const next = starts[index + 1];
    const end = next?.generatedLine === generatedLine ? next.generatedColumn : undefined;
    const name = source?.replace(/^(\.\.\/)+/, '').replace(/^.*node_modules/, 'node_modules');
    return {
      name: name ?? '(unmapped)',
      text: lines[generatedLine - 1].slice(generatedColumn, end),
    };
  });
}

/** What the whole shrinks by, gzipped, without each group. Shared words make these sum to less. */
function printCosts(pieces, groupOf) {
  const textWithout = (group) =>
    pieces.map(({ name, text }) => (groupOf(name) === group ? '' : text)).join('');
  const whole = textWithout();
  const wholeSize = gzipped(whole);
  const rows = [...new Set(pieces.map(({ name }) => groupOf(name)))].map((group) => {
    const rest = textWithout(group);
    return [wholeSize - gzipped(rest), whole.length - rest.length, group];
  });
  console.log('\ngzipped minified');
  for (const [cost, length, group] of rows.sort((a, b) => b[0] - a[0])) {
    console.log(String(cost).padStart(7), String(length).padStart(8), group);
  }
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : ['core'];
const files = listFiles(DIST, '.js').filter(
  (file) =>
    dirname(file) === join(DIST, 'chunks') &&
    wanted.some((name) => basename(file).startsWith(name)),
);
const pieces = files.flatMap(piecesOf);
printCosts(pieces, (name) => name);
printCosts(pieces, (name) =>
  name
    .split('/')
    .slice(0, name.startsWith('shaders') ? 1 : 2)
    .join('/'),
);
console.log();
for (const file of files)
  console.log(String(gzipped(readFileSync(file))).padStart(7), basename(file));
