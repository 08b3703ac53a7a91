import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import mime from 'mime-types';

async function findFile(folders, path) {
  for (const [prefix, folder] of Object.entries(folders).sort(([a], [b]) => b.length - a.length)) {
    if (!path.startsWith(prefix)) continue;
    const file = join(
      resolve(folder),
      path.slice(prefix.length),
      path.endsWith('/') ? 'index.html' : '',
    );
    if (!file.startsWith(resolve(folder) + sep)) continue;
    const found = await stat(file).catch(() => undefined);
    if (found) return { file, size: found.size, isFolder: found.isDirectory() };
  }
}

/**
 * Serves files on localhost, by default on a free port.
 *
 * `folders` maps a URL prefix such as `/dist/` to a folder. `routes` maps one path to text, to
 * bytes or to a `(request, response)` handler, and may be added to later. `headers` go with every
 * response. `requests` lists the paths asked for so far, and `requestTimes` when.
 */
export async function startServer({ folders = {}, routes = {}, headers = {}, port = 0 } = {}) {
  const requests = [];
  const requestTimes = [];

  async function respond(request, response) {
    const { pathname } = new URL(request.url, 'http://localhost');
    const path = decodeURIComponent(pathname);
    requests.push(path);
    requestTimes.push(Date.now());
    response.setHeader('Content-Type', mime.contentType(mime.lookup(path) || 'html'));
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);

    const route = routes[path];
    if (typeof route === 'function') return route(request, response);
    if (route !== undefined) return response.end(route);

    const found = await findFile(folders, path);
    if (!found) return response.writeHead(path === '/favicon.ico' ? 204 : 404).end();
    if (found.isFolder) return response.writeHead(301, { Location: `${pathname}/` }).end();
    response.writeHead(200, {
      'Content-Type': mime.lookup(found.file) || 'application/octet-stream',
      'Content-Length': found.size,
    });
    await pipeline(createReadStream(found.file), response);
  }

  const server = createServer((request, response) =>
    respond(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(500, { 'Content-Type': 'text/plain' }).end(error.message);
    }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    origin: `http://localhost:${server.address().port}`,
    routes,
    requests,
    requestTimes,
    close() {
      server.closeAllConnections();
      return new Promise((done) => server.close(done));
    },
  };
}
