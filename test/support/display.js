import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A virtual X display, without which WebKit does not start and Firefox has no WebGL. */
export async function startDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const failure = once(server, 'exit').then(() => Promise.reject(new Error('Xvfb has ended.')));
  const [number] = await Promise.race([once(server.stdout, 'data'), failure]);
  return {
    env: { ...process.env, DISPLAY: `:${parseInt(number)}` },
    close: () => server.kill(),
  };
}
