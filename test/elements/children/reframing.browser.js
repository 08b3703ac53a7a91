import { expect } from 'chai';
import { failOnGpuErrors } from '../../support/backend.js';
import { blocks } from '../viewer/fixtures.js';
import { cleanUp, expectNear, settled, urlOf, xyz } from '../viewer/helpers.js';

const PAIR = urlOf(blocks([{}, { translation: [1, 0, 0] }]));

describe('framing after changes to children', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  it('has updateFraming() see all that was done before it in its task', async () => {
    const element = await settled(`src="${PAIR}"`);
    const expectSpan = async (left, right) => {
      await element.updateFraming();
      expectNear(
        [element.getDimensions().x, element.getCameraTarget().x],
        [right - left, (left + right) / 2],
      );
    };
    // The code of each of these elements has yet to be fetched.
    element.innerHTML = '<taos-node name="Block1" position="3 0 0"></taos-node>';
    await expectSpan(-0.5, 3.5);
    element.insertAdjacentHTML('beforeend', '<taos-primitive position="-4 0 0"></taos-primitive>');
    await expectSpan(-4.5, 3.5);

    const [node, primitive] = element.children;
    node.position = '5 0 0';
    primitive.hidden = true;
    element.model.getNodeByName('Block0').position = [-1, 0, 0];
    element.scale = '2';
    await expectSpan(-3, 11);
    node.remove();
    await expectSpan(-3, 3);
  });

  it('holds the clip of an asset that is given autoplay later', async () => {
    const seed = urlOf(blocks([{ scale: [1e-3, 1e-3, 1e-3] }], { rich: true }));
    const element = await settled('', `<taos-asset src="${seed}"></taos-asset>`);
    expect(element.getDimensions().x).to.be.closeTo(1e-3, 1e-6);
    Object.assign(element.firstChild, { autoplay: true, animationName: 'Grow' });
    await element.whenSettled();
    expectNear(xyz(element.getDimensions()), [2, 2, 2]);
  });
});
