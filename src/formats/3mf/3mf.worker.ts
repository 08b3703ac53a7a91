import { serveJobs } from '../job-server.js';
import type { Limits } from '../load-options.js';
import { Reading } from '../reading.js';
import { ZipArchive } from '../zip/archive.js';
import { buildModel, type Untextured } from './build-model.js';

export interface PackageJob {
  bytes: Uint8Array;
  name: string;
  limits: Limits;
}

serveJobs<PackageJob, Untextured>(({ bytes, name, limits }) => {
  const reading = new Reading(name, { limits });
  return buildModel(new ZipArchive(bytes, reading), reading);
});
