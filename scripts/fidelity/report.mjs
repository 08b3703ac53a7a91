import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeContactSheet } from '../contact-sheet.mjs';
import { referenceFile } from './scenarios.mjs';

const SCENARIOS_PER_SHEET = 10;

function reportRow({ scenario, nearest, distance, passed }) {
  const pictures = ['ours.png', 'theirs.webp', 'difference.png'].map(
    (file) => `<td><img src="${scenario.name}/${file}" alt="${file}" loading="lazy"></td>`,
  );
  const verdict = `${distance.toFixed(1)} from ${nearest}${passed ? '' : '<br><b>Failed</b>'}`;
  return `<tr><th>${scenario.name}<p>${verdict}</p></th>${pictures.join('')}</tr>`;
}

function reportPage(results, summary) {
  return `<!doctype html>
<meta charset="utf-8">
<title>Taos fidelity</title>
<style>
  body { font: 15px system-ui; }
  img { width: 384px; background: #808080; }
  p { font-weight: normal; }
  b { color: #c00; }
</style>
<h1>Fidelity</h1>
<p>${summary}</p>
<table>
<tr><th></th><th>Ours</th><th>Theirs</th><th>Difference × 3 (grey is none)</th></tr>
${results.map(reportRow).join('\n')}
</table>
`;
}

/** Writes index.html with its pictures, and sheet-N.png with ours beside theirs. */
export async function writeReport(folder, results, summary) {
  const tiles = [];
  for (const { scenario, nearest, distance, png, difference } of results) {
    const own = join(folder, scenario.name);
    const reference = referenceFile(scenario, nearest);
    await mkdir(own, { recursive: true });
    await writeFile(join(own, 'ours.png'), png);
    await writeFile(join(own, 'difference.png'), difference);
    await writeFile(join(own, 'theirs.webp'), await readFile(reference));
    tiles.push(
      { image: png, label: `${scenario.name.replace('khronos-', '')} ${distance.toFixed(1)}` },
      { image: reference, label: nearest },
    );
  }
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'index.html'), reportPage(results, summary));
  for (let sheet = 1; tiles.length > 0; sheet++) {
    const some = tiles.splice(0, 2 * SCENARIOS_PER_SHEET);
    await writeContactSheet(join(folder, `sheet-${sheet}.png`), some, { columns: 4, size: 384 });
  }
}
