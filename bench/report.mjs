import { baselineOf, PEERS, TAOS_VIEWERS, VIEWERS } from './viewers.mjs';

const fixed = (value) => value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

const DETAILS = {
  frames: (count) => `${Math.round(count)} frames`,
  scriptMs: (ms) => `script ${fixed(ms)} ms`,
  stats: ({ draws, triangles }) => `${draws} draws, ${triangles} triangles`,
  meshlets: ({ triangles, lodBias }) => `${triangles} triangles, error up to ${fixed(lodBias)} px`,
  longestTaskMs: (ms) => (ms > 0 ? `longest task ${ms} ms` : 'no task over 50 ms'),
  colourMs: (ms) => `in colour at ${fixed(ms)} ms`,
  loadEventMs: (ms) => `load event at ${fixed(ms)} ms`,
  steadyAtMs: (ms, { coldMs, capped }) =>
    `${capped ? 'NOT STEADY, last quicker' : 'steady'} at ${fixed(ms)} ms from ${fixed(coldMs)} ms a frame`,
  firstSettledMs: (ms) => `first settled at ${fixed(ms)} ms`,
  codeBytes: (bytes, { code }) => `code ${kilobytes(bytes)} in ${Object.keys(code).length} files`,
  codeBytesByLoadEvent: (bytes) => `${kilobytes(bytes)} by the load event`,
  fileBytes: (bytes) => `a file of ${(bytes / 1e6).toFixed(2)} MB`,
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
    `  ${viewer.padEnd(18)}${time.padStart(9)}  ${details.join(', ')}`,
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

function markdownTable(head, rows) {
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

const verdict = (target, isMet) => `${target} ${isMet ? 'met' : 'missed'}`;

/** A Markdown table: each viewer's time, and how many times quicker Taos is than the best peer. */
export function ratioTable(cases, results) {
  const viewers = Object.keys(VIEWERS).filter((viewer) =>
    Object.values(results).some((byViewer) => byViewer[viewer]),
  );
  const moments = Object.entries(results).flatMap(([name, byViewer]) => {
    const { target, targets, colourTarget, limits = {} } = cases[name];
    const colour = [`${name}, in colour`, byViewer, 'colourMs', { target: colourTarget }];
    const task = [
      `${name}, longest task`,
      byViewer,
      'longestTaskMs',
      { limit: limits.longestTaskMs },
    ];
    return [
      [name, byViewer, 'ms', { target, targets, limit: limits.ms }],
      ...(colourTarget ? [colour] : []),
      ...(limits.longestTaskMs ? [task] : []),
    ];
  });
  const rows = moments.map(([name, byViewer, time, { target, targets = {}, limit }]) => {
    const timeOf = (viewer) => byViewer[viewer]?.[time];
    const ratioTo = (peers) =>
      Math.min(...peers.map((peer) => timeOf(peer) ?? Infinity)) / timeOf('taos');
    const ratio = ratioTo(PEERS);
    const verdicts = [
      target && Number.isFinite(ratio) && verdict(`${fixed(target)} x`, ratio >= target),
      ...Object.entries(targets).map(([peer, least]) => {
        const own = ratioTo([peer]);
        return Number.isFinite(own) && verdict(`${least} x ${peer} (${fixed(own)})`, own >= least);
      }),
      limit && byViewer.taos && verdict(`${fixed(limit)} ms`, timeOf('taos') <= limit),
    ];
    return [
      name,
      ...viewers.map((viewer) =>
        timeOf(viewer) >= 0 ? fixed(timeOf(viewer)) : byViewer[viewer] ? 'failed' : '',
      ),
      Number.isFinite(ratio) ? `${fixed(ratio)} x` : '',
      verdicts.filter(Boolean).join('; '),
    ];
  });
  return markdownTable(['Case (ms)', ...viewers, 'Quicker by', 'Target'], rows);
}

const PAIRS = [
  ...Object.keys(TAOS_VIEWERS).map((name) => [name, baselineOf(name)]),
  ['taos-webgl', 'model-viewer'],
];

function withSpread(middle, values = []) {
  if (values.length < 2) return fixed(middle);
  return `${fixed(middle)} (${fixed(Math.min(...values))} to ${fixed(Math.max(...values))})`;
}

/** Like against like: each median and the ratio of the two, with their ranges over the rounds. */
export function comparisonTable(results) {
  const rows = Object.entries(results).flatMap(([name, byViewer]) =>
    PAIRS.filter((pair) => pair.every((viewer) => byViewer[viewer]?.ms)).map((pair) => {
      const [a, b] = pair.map((viewer) => byViewer[viewer]);
      const ratios = a.runs?.map((ms, round) => ms / b.runs?.[round]).filter(Number.isFinite);
      return [
        name,
        ...pair,
        withSpread(a.ms, a.runs),
        withSpread(b.ms, b.runs),
        withSpread(a.ms / b.ms, ratios),
        a.scriptMs && b.scriptMs ? fixed(a.scriptMs / b.scriptMs) : '',
      ];
    }),
  );
  const head = ['Case', 'A', 'B', 'A (ms)', 'B (ms)', 'A / B', 'Script, A / B'];
  return rows.length > 0 ? markdownTable(head, rows) : '';
}
