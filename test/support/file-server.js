import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, beforeEach } from 'node:test';

/**
 * A server that any page may read with any headers. `routes` maps a decoded path to a body or a
 * `(response, count)` handler, where `count` is 1 at its first request. Each test starts afresh.
 */
export async function useServer() {
  const routes = new Map();
  const requests = [];
  const requestsFor = (path) => requests.filter((request) => request.path === path);
  const server = createServer((request, response) => {
    const { method, headers } = request;
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('Access-Control-Allow-Headers', 'authorization, x-key');
    if (method === 'OPTIONS') return response.end();
    const path = decodeURIComponent(request.url.split('?')[0]);
    const closed = new Promise((resolve) => response.on('close', resolve));
    requests.push({ path, method, headers, response, closed });
    const route = routes.get(path);
    if (typeof route === 'function') route(response, requestsFor(path).length);
    else if (route === undefined) response.writeHead(404).end();
    else response.end(route);
    server.emit('answered');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  after(() => server.close().closeAllConnections());
  beforeEach(() => {
    routes.clear();
    for (const { response } of requests.splice(0)) if (!response.writableEnded) response.destroy();
  });
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    requestsFor,
    /** Resolves to the `count`th request for `path`, once it has come. */
    async requested(path, count = 1) {
      while (requestsFor(path).length < count) await once(server, 'answered');
      return requestsFor(path)[count - 1];
    },
  };
}

/** Handlers. */
export const silent = () => {};
export const stopsMidway = (body) => (response) =>
  response.writeHead(200, { 'content-length': body.length }).write(body.slice(0, body.length / 2));
export const failsAtFirst =
  (status, body, times = 1) =>
  (response, count) =>
    count > times ? response.end(body) : response.writeHead(status).end();
