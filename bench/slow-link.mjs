import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

const PIECE_BYTES = 8192;
const gzipped = new WeakMap();

/**
 * Serves what `server` does, with its code gzipped, over a link that all responses share equally.
 * Each starts `latencyMs` after its request. Resolves to `{ origin, close }`.
 */
export async function startSlowLink(server, { megabits, latencyMs }) {
  if (!gzipped.has(server)) gzipped.set(server, new Map());
  const code = gzipped.get(server);
  /** When the link will have carried all that it was given. */
  let freeAt = 0;

  async function fetchFile(path) {
    const response = await fetch(server.origin + path);
    const headers = { 'Content-Type': response.headers.get('content-type') ?? 'text/plain' };
    let body = Buffer.from(await response.arrayBuffer());
    if (path.startsWith('/code/')) {
      if (!code.has(path)) code.set(path, gzipSync(body));
      body = code.get(path);
      headers['Content-Encoding'] = 'gzip';
    }
    return {
      status: response.status,
      headers: { ...headers, 'Content-Length': body.length },
      body,
    };
  }

  async function respond(request, response) {
    const [{ status, headers, body }] = await Promise.all([
      fetchFile(request.url),
      sleep(latencyMs),
    ]);
    response.writeHead(status, headers);
    // Only an idle link starts afresh, so a timer that is late costs no bandwidth.
    freeAt = Math.max(freeAt, performance.now());
    for (let at = 0; at < body.length && !response.destroyed; at += PIECE_BYTES) {
      const piece = body.subarray(at, at + PIECE_BYTES);
      freeAt += (piece.length * 8) / (megabits * 1000);
      if (freeAt > performance.now()) await sleep(freeAt - performance.now());
      response.write(piece);
    }
    response.end();
  }

  const link = createServer((request, response) =>
    respond(request, response).catch(() => response.destroy()),
  );
  await once(link.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://localhost:${link.address().port}`,
    close: () => link.close().closeAllConnections(),
  };
}
