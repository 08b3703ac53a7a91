import { PEERS } from './viewers.mjs';

const fixed = (value) => value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

const DETAILS = {
  frames: (count) => `${Math.round(count)} frames`,
  scriptMs: (ms) => `script ${fixed(ms)} ms`,
  stats: ({ draws, triangles }) => `${draws} draws, ${triangles} triangles`,
  longestTaskMs: (ms) => (ms > 0 ? `longest task ${ms} ms` : 'no task over 50 ms'),
  loadEventMs: (ms) => `load event at ${fixed(ms)} ms`,
  firstSettledMs: (ms) => `first settled at ${fixed(ms)} ms`,
  codeBytes: (bytes, { code }) => `code ${kilobytes(bytes)} in ${Object.keys(code).length} files`,
  codeBytesByLoadEvent: (bytes) => `${kilobytes(bytes)} by the load event`,
  gpuBytes: (bytes) => `GPU memory ${(bytes / 1e6).toFixed(1)} MB`,
  runs: (times) => `runs ${times.map(fixed).join(' ')}`,
  error: (message) => `FAILED: ${message.slice(0, 300)}`,
};

function listOf(title, table, describe) {
  const items = Object.entries(table ?? {}).map(([name, value]) => `${name} ${describe(value)}`);
  return items.length > 0 ? [`    ${title}: ${items.join('; ')}`] : [];
}

export function describeResult(viewer, result) {
  const details = Object.keys(DETAILS)
    .filter((key) => result[key] !== undefined)
    .map((key) => DETAILS[key](result[key], result));
  const time = result.ms === undefined ? '-' : `${fixed(result.ms)} ms`;
  return [
    `  ${viewer.padEnd(13)}${time.padStart(9)}  ${details.join(', ')}`,
    ...listOf(
      'passes (GPU ms, target B/px)',
      result.passes,
      (pass) => `${fixed(pass.gpuMs)}, ${pass.targetBytesPerPixel.toFixed(0)}`,
    ),
    ...listOf('script ms a frame', result.script, fixed),
    ...listOf('bytes allocated a frame', result.allocations, Math.round),
    ...(result.problems ?? [])
      .slice(0, 2)
      .map((problem) => `    PROBLEM: ${problem.slice(0, 300)}`),
  ].join('\n');
}

/** A Markdown table: each viewer's time, and how many times quicker Taos is than the best peer. */
export function ratioTable(cases, results) {
  const viewers = ['taos', 'taos-standard', ...PEERS, 'floor', 'floor-copy'];
  const rows = Object.entries(results).map(([name, byViewer]) => {
    const timeOf = (viewer) => byViewer[viewer]?.ms;
    const ratio = Math.min(...PEERS.map((peer) => timeOf(peer) ?? Infinity)) / timeOf('taos');
    const { target } = cases[name];
    const compared = Number.isFinite(ratio);
    return [
      name,
      ...viewers.map((viewer) =>
        timeOf(viewer) ? fixed(timeOf(viewer)) : byViewer[viewer] ? 'failed' : '',
      ),
      compared ? `${fixed(ratio)} x` : '',
      compared && target ? `${fixed(target)} x ${ratio >= target ? 'met' : 'missed'}` : '',
    ];
  });
  const head = ['Case (ms)', ...viewers, 'Quicker by', 'Target'];
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
