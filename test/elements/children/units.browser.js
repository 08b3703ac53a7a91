import { expect } from 'chai';
import { failOnGpuErrors } from '../../support/backend.js';
import { blocks } from '../viewer/fixtures.js';
import { cleanUp, expectNear, settled, urlOf, xyz } from '../viewer/helpers.js';

const BOX = urlOf(blocks([{ scale: [100, 200, 300] }]));

describe('units and up-axis', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  for (const [tag, attributes, children] of [
    ['taos-model', `src="${BOX}" units="cm" up-axis="z"`, ''],
    ['taos-asset', '', `<taos-asset src="${BOX}" units="cm" up-axis="z"></taos-asset>`],
  ]) {
    it(`size and turn a <${tag}>, and may change`, async () => {
      const element = await settled(attributes, children);
      expectNear(xyz(element.getDimensions()), [1, 3, 2]);
      const target = element.querySelector(tag) ?? element;
      expect(target.upAxis).to.equal('z');
      target.units = 'mm';
      target.removeAttribute('up-axis');
      await element.whenSettled();
      expectNear(xyz(element.getDimensions()), [0.1, 0.2, 0.3]);
    });
  }
});
