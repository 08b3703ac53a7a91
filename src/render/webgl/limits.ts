import type { Warning } from '../../base/errors.js';

/** Keep docs/backends.md's table in step with the callers. */
export function limited(what: string): Warning {
  return { code: 'backend-limited', message: `The WebGL backend draws without ${what}.` };
}
