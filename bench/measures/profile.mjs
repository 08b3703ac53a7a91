// Where a frame's script time and allocations go. Build with TAOS_MINIFY=off for readable names.
const SHOWN = 10;

function largest(entries, frames) {
  const sums = new Map();
  for (const [{ functionName, url }, amount] of entries) {
    const name = `${functionName || '(anonymous)'} ${url.split('/').pop()}`.trim();
    sums.set(name, (sums.get(name) ?? 0) + amount / frames);
  }
  return Object.fromEntries([...sums].sort((a, b) => b[1] - a[1]).slice(0, SHOWN));
}

/** Milliseconds a frame in each function itself. `draw` resolves to the frames that it drew. */
export async function profileScript(page, draw) {
  const session = await page.createCDPSession();
  await session.send('Profiler.enable');
  await session.send('Profiler.setSamplingInterval', { interval: 200 });
  await session.send('Profiler.start');
  const frames = await draw();
  const { profile } = await session.send('Profiler.stop');
  const sampleMs = (profile.endTime - profile.startTime) / 1000 / profile.samples.length;
  return largest(
    profile.nodes.map((node) => [node.callFrame, node.hitCount * sampleMs]),
    frames,
  );
}

/** Bytes a frame that the viewer's functions, and the built-ins that they call, allocate. */
export async function profileAllocations(page, draw) {
  const session = await page.createCDPSession();
  await session.send('HeapProfiler.startSampling', {
    samplingInterval: 128,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  const frames = await draw();
  const { profile } = await session.send('HeapProfiler.stopSampling');
  const entries = [];
  (function visit({ callFrame, selfSize, children }, caller) {
    const owner = callFrame.url.includes('/code/') ? callFrame : caller;
    if (owner) entries.push([owner, selfSize]);
    for (const child of children) visit(child, owner);
  })(profile.head);
  const bytes = entries.reduce((sum, [, size]) => sum + size, 0);
  return { total: bytes / frames, ...largest(entries, frames) };
}
