// One file, so that the shaders are compiled once. The tests are in viewer/.
import { failOnGpuErrors } from '../support/backend.js';
import { cleanUp } from './viewer/helpers.js';
import { describeLoading } from './viewer/loading.js';
import { describeFaults, describePages } from './viewer/pages.js';
import {
  describeAnimation,
  describeCamera,
  describeLight,
  describeOutput,
} from './viewer/viewing.js';

describe('<taos-model>', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  describe('loading', describeLoading);
  describe('camera', describeCamera);
  describe('light', describeLight);
  describe('animation and variants', describeAnimation);
  describe('output', describeOutput);
  describe('on real pages', describePages);
  describe('after faults', describeFaults);
});
