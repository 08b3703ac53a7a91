import { expect } from 'chai';
import { BACKEND, failOnGpuErrors } from '../../support/backend.js';
import { encodeImage } from '../../support/encode-image.js';
import { Picture } from '../../support/picture.js';
import { mount, panels, pixelOf, settled, stripes, unmountAll } from './fixtures.js';

const CLEAR_LEFT = stripes('transparent', 'white');
const CLEAR_RIGHT = stripes('white', 'transparent');
const LEFT = pixelOf(-0.5, 0);
const RIGHT = pixelOf(0.5, 0);

/** A red sheet that fills the view, before a green wall. `edit` gets the sheet's material and primitive. */
function sheet(uri, edit = () => {}) {
  return panels((gltf, add) => {
    const [, front, wall] = gltf.nodes;
    Object.assign(front, { translation: [0, 0, 0], scale: [1 / 0.3, 1 / 0.3, 1] });
    Object.assign(wall, { translation: [0, 0, -1], scale: [5, 5, 1] });
    Object.assign(gltf, {
      images: [{ uri }],
      samplers: [{}],
      textures: [{ source: 0, sampler: 0 }],
    });
    gltf.extensionsUsed.push('KHR_texture_transform');
    const [material] = gltf.materials;
    const pbr = material.pbrMetallicRoughness;
    material.alphaMode = 'MASK';
    pbr.baseColorTexture = { index: 0 };
    edit({ gltf, add, material, pbr, primitive: gltf.meshes[0].primitives[0] });
  });
}

/** White, with an alpha that differs under every flip and turn. */
async function pattern(type) {
  const alphaAt = (x, y) => (x < 4 && y < 10 ? 0 : y > 11 ? 100 : x > 10 && y < 5 ? 0 : 255);
  const blob = await encodeImage(16, 16, (x, y) => [255, 255, 255, alphaAt(x, y)], type);
  return URL.createObjectURL(blob);
}

const namesAt = (viewer, ...points) =>
  points.map((point) => viewer.materialFromPoint(...point)?.name);

/** Where the picture is plainly the wall's or the sheet's, a pick must say the same. */
async function expectPicksAsDrawn(viewer) {
  const picture = await Picture.of(viewer);
  const counts = { Red: 0, Green: 0 };
  for (let y = 2; y < 98; y += 3) {
    for (let x = 2; x < 98; x += 3) {
      const reds = [-1, 0, 1].flatMap((i) => [-1, 0, 1].map((j) => picture.pixel(x + i, y + j)[0]));
      const name = Math.max(...reds) === 0 ? 'Green' : Math.min(...reds) > 100 && 'Red';
      if (!name) continue;
      counts[name]++;
      expect(namesAt(viewer, [x + 0.5, y + 0.5]), `at ${x} ${y}`).to.eql([name]);
    }
  }
  expect(Math.min(counts.Red, counts.Green)).to.be.above(50);
}

const transformed =
  (wrapS, wrapT) =>
  ({ gltf, pbr }) => {
    gltf.samplers[0] = { wrapS, wrapT };
    const transform = { offset: [-0.7, 0.2], scale: [2, 1.3], rotation: 0.4 };
    pbr.baseColorTexture.extensions = { KHR_texture_transform: transform };
  };

const CASES = {
  'a mask': () => {},
  'a blend': ({ material }) => (material.alphaMode = 'BLEND'),
  'a low cutoff': ({ material }) => (material.alphaCutoff = 0.2),
  'a factor': ({ material, pbr }) => {
    material.alphaCutoff = 0.3;
    pbr.baseColorFactor[3] = 0.6;
  },
  'vertex alpha': ({ primitive, add }) => {
    const colors = [1, 1, 0.6, 0.1].flatMap((alpha) => [1, 1, 1, alpha]);
    primitive.attributes = { ...primitive.attributes, COLOR_0: add('VEC4', colors) };
  },
  'a second UV set': ({ primitive, pbr, add }) => {
    const TEXCOORD_1 = add('VEC2', [0, 0, 0, 1, 1, 1, 1, 0]);
    primitive.attributes = { ...primitive.attributes, TEXCOORD_1 };
    pbr.baseColorTexture.texCoord = 1;
  },
  'morphed UVs': ({ gltf, primitive, add }) => {
    primitive.targets = [{ TEXCOORD_0: add('VEC2', Array(8).fill(0.6)) }];
    gltf.meshes[0].weights = [0.5];
  },
  'a transform that repeats': transformed(10497, 10497),
  'a transform that mirrors and clamps': transformed(33648, 33071),
  'the nearest texel': ({ gltf, material }) => {
    gltf.samplers[0].magFilter = 9728;
    material.alphaCutoff = 0.98;
  },
};

describe('picking through cut-outs', () => {
  failOnGpuErrors();
  afterEach(unmountAll);

  for (const [name, edit] of Object.entries(CASES)) {
    it(`meets what is drawn with ${name}`, async () => {
      const viewer = mount('', `src="${sheet(await pattern(), edit)}"`);
      if (BACKEND === 'webgpu' || name !== 'morphed UVs') return expectPicksAsDrawn(viewer);
      await viewer.whenSettled();
      expect(viewer.warnings).to.eql(['The WebGL backend draws without morphed UVs.']);
    });
  }

  it('meets what is drawn with a WebP image', async () => {
    await expectPicksAsDrawn(mount('', `src="${sheet(await pattern('webp'))}"`));
  });

  it('is right by every method as soon as the model has loaded', async () => {
    const viewer = mount('', `src="${sheet(CLEAR_LEFT)}"`);
    const pickAt = (point) => [
      viewer.materialFromPoint(...point).name,
      viewer.nodeFromPoint(...point).name,
      Math.round(viewer.positionAndNormalFromPoint(...point).position.z) + 0,
      viewer.surfaceFromPoint(...point).split(' ')[0],
    ];
    const found = await new Promise((resolve) =>
      viewer.addEventListener('load', () => resolve([LEFT, RIGHT].map(pickAt))),
    );
    expect(found).to.eql([
      ['Green', 'Right', -1, '1'],
      ['Red', 'Left', 0, '0'],
    ]);
  });

  it('lets a tap and a click through, and shows a hotspot behind a hole', async () => {
    const viewer = await settled(
      `<taos-primitive type="box" size="2 2 0.01" position="0 0 0.5" map="${CLEAR_LEFT}" alpha-cutoff="0.5"></taos-primitive>
       <taos-node name="Right"></taos-node>
       <i slot="hotspot-left" data-position="-0.5 0.5 -1" data-normal="0 0 1"></i>
       <i slot="hotspot-right" data-position="0.5 0.5 -1" data-normal="0 0 1"></i>`,
      `src="${sheet(CLEAR_LEFT)}" camera-controls`,
    );
    const isShown = (side) => viewer.queryHotspot(`hotspot-${side}`).facingCamera;
    expect(['left', 'right'].map(isShown)).to.eql([true, false]);

    const view = viewer.shadowRoot.querySelector('[part=view]');
    const eventAt = (type, [clientX, clientY]) =>
      new PointerEvent(type, { clientX, clientY, bubbles: true, composed: true });
    const clicked = [];
    viewer.addEventListener('click', ({ target }) => clicked.push(target.localName));
    for (const point of [LEFT, RIGHT]) view.dispatchEvent(eventAt('click', point));
    expect(clicked).to.eql(['taos-node', 'taos-primitive']);

    const tap = [eventAt('pointerdown', LEFT), eventAt('pointerup', LEFT)];
    for (const event of tap) view.dispatchEvent(event);
    viewer.jumpCameraToGoal();
    expect(viewer.getCameraTarget().z).to.be.closeTo(-1, 1e-6);
  });

  it('keeps a stored surface id on its triangle, though that is cut away', async () => {
    const solid = await settled('', `src="${sheet(stripes('white'))}"`);
    const hotspot = `<i slot="hotspot" data-surface="${solid.surfaceFromPoint(...LEFT)}"></i>`;
    const cut = await settled(hotspot, `src="${sheet(CLEAR_LEFT)}"`);
    const { x, z } = cut.queryHotspot('hotspot').position;
    expect(Math.hypot(x + 0.5, z)).to.be.below(0.01);
  });

  it('follows at once the textures that a script sets, and what it draws', async () => {
    const viewer = await settled('', `src="${sheet(CLEAR_LEFT)}"`);
    const slot = viewer.model.materials[0].pbrMetallicRoughness.baseColorTexture;
    slot.setTexture(await viewer.createTexture(CLEAR_RIGHT));
    expect(namesAt(viewer, LEFT, RIGHT)).to.eql(['Red', 'Green']);

    const painted = viewer.createCanvasTexture();
    slot.setTexture(painted);
    expect(namesAt(viewer, LEFT, RIGHT)).to.eql(['Green', 'Green']);
    const { element } = painted.source;
    element.getContext('2d').fillRect(element.width / 2, 0, element.width, element.height);
    painted.source.update();
    expect(namesAt(viewer, LEFT, RIGHT)).to.eql(['Green', 'Red']);
    slot.setTexture(null);
    expect(namesAt(viewer, LEFT, RIGHT)).to.eql(['Red', 'Red']);
  });

  it('reads no image of an opaque model, until a variant or a script cuts holes with it', async () => {
    const src = sheet(CLEAR_LEFT, ({ gltf, material }) => {
      gltf.images.push({ uri: CLEAR_RIGHT });
      gltf.textures.push({ source: 1 });
      gltf.materials[2].alphaMode = 'MASK';
      gltf.materials[2].pbrMetallicRoughness.baseColorTexture = { index: 1 };
      material.alphaMode = 'OPAQUE';
    });
    const { prototype } = CanvasRenderingContext2D;
    const { getImageData } = prototype;
    let reads = 0;
    prototype.getImageData = function (...region) {
      reads++;
      return getImageData.apply(this, region);
    };
    const viewer = await settled('', `src="${src}"`).finally(
      () => (prototype.getImageData = getImageData),
    );
    expect([reads, ...namesAt(viewer, LEFT, RIGHT)]).to.eql([0, 'Red', 'Red']);
    viewer.model.materials[0].setAlphaMode('MASK');
    await viewer.whenSettled();
    expect(namesAt(viewer, LEFT, RIGHT)).to.eql(['Green', 'Red']);
    viewer.variantName = 'night';
    await viewer.whenSettled();
    expect(namesAt(viewer, LEFT, RIGHT)).to.eql(['Blue', 'Green']);
  });
});
