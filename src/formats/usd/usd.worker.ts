import { serveJobs } from '../job-server.js';
import type { LoadOptions } from '../load-options.js';
import { Reading } from '../reading.js';
import type { LayerFile, LayerOutcome } from './layer-stacks.js';
import type { UsdModel } from './model-builder.js';
import { readStage } from './read-stage.js';

export interface UsdJob {
  name: string;
  root: LayerFile;
  options: Pick<LoadOptions, 'limits' | 'skipAnimation'>;
  /** Answers each path with its layer, since only the page can fetch. */
  port: MessagePort;
}

function read({ name, root, options, port }: UsdJob): Promise<UsdModel> {
  const waiting = new Map<string, (outcome: LayerOutcome) => void>();
  port.onmessage = ({ data: [path, outcome] }: MessageEvent<[string, LayerOutcome]>) =>
    waiting.get(path)!(outcome);
  const load = (path: string): Promise<LayerOutcome> => {
    port.postMessage(path);
    return new Promise((resolve) => waiting.set(path, resolve));
  };
  return readStage(root, load, new Reading(name, options));
}

serveJobs(read);
