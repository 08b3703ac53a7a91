import { join } from 'node:path';
import { DIST, ROOT } from './paths.mjs';
import { startServer } from './static-server.mjs';

const folders = { '/': join(ROOT, 'demo'), '/dist/': DIST };
const options = { folders, headers: { 'Cache-Control': 'no-cache' } };

const { origin } = await startServer({ ...options, port: Number(process.env.PORT ?? 8000) }).catch(
  (error) => {
    if (error.code !== 'EADDRINUSE') throw error;
    return startServer(options);
  },
);
console.log(`The demo is at ${origin}/`);
