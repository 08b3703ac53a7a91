import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from './paths.mjs';

/** Output is printed when the step ends, so that two steps' lines do not mix. */
async function runStep({ name, command, variables }) {
  console.log(`== ${name} starts`);
  const start = performance.now();
  const child = spawn(command, {
    cwd: ROOT,
    shell: true,
    env: { ...process.env, ...variables },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  }
  const [status] = await once(child, 'close');
  console.log(`\n== ${name}\n${output}`);
  return { name, output, passed: status === 0, seconds: (performance.now() - start) / 1000 };
}

/** Starts `{ name, command, variables }` steps in order, `atOnce` at a time. */
export async function runSteps(steps, atOnce) {
  const waiting = [...steps];
  const results = [];
  async function lane() {
    while (waiting.length > 0) results.push(await runStep(waiting.shift()));
  }
  await Promise.all(Array.from({ length: atOnce }, lane));
  return results;
}
