// One file, so that the shaders are compiled once.
import { failOnGpuErrors } from '../support/backend.js';
import { unmountAll } from './content/fixtures.js';
import { describeUvSets } from './content/uv-sets.js';
import { cleanUp } from './viewer/helpers.js';
import { describeLamps } from './viewer/lamps.js';
import { describeMarkup } from './viewer/markup.js';
import { describeScreenshots } from './viewer/screenshots.js';

describe('<taos-model> by default', () => {
  failOnGpuErrors();
  afterEach(cleanUp);
  afterEach(unmountAll);

  describe('markup', describeMarkup);
  describe('UV sets', describeUvSets);
  describe('screenshots', describeScreenshots);
  describe("a file's lamps", describeLamps);
});
