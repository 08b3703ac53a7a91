// Reads STEP and IGES as a page does, but with the workers' jobs done on the spot.
import createOcct from 'occt-import-js';
import { assemble } from '../../src/formats/cad/assemble.js';
import { CadJobs } from '../../src/formats/cad/jobs.js';
import { FORMATS } from '../../src/formats/sniff.js';

export const startOcct = () => createOcct({ print() {}, printErr() {} });

const jobs = new CadJobs();
let turn = Promise.resolve();

function run(job) {
  const result = turn.then(() => jobs.run(job, startOcct));
  turn = result.catch(() => {});
  return result;
}

/** Makes `loadModel` do so. */
export function readCadWithoutWorkers() {
  for (const format of FORMATS.filter(({ name }) => name === 'step' || name === 'iges')) {
    format.read = (file, context) => assemble(format.name, file, context, run);
  }
}
