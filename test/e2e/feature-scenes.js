// Scenes that between them use every shader and every variant of one.
import { keywordsOf, readElements } from '../../scripts/package/manifest.mjs';

const { attributes } = readElements().find(({ tagName }) => tagName === 'taos-model');

function oneForEach(attribute, others, children) {
  const keywords = keywordsOf(attributes.find(({ name }) => name === attribute));
  const scene = (keyword) => ({
    attributes: `${attribute}="${keyword}" ${others}`,
    children,
  });
  return Object.fromEntries(keywords.map((keyword) => [`${attribute} ${keyword}`, scene(keyword)]));
}

const ball = (x, material) =>
  `<taos-primitive type="sphere" position="${x} 0 0" ${material}></taos-primitive>`;
const FLOOR =
  '<taos-primitive type="plane" size="4" position="0 -0.5 0" no-frame></taos-primitive>';
const ROBOT = 'src="models/robot.glb"';

export const FEATURE_SCENES = {
  'a skinned model': { attributes: `${ROBOT} animation-name="Walk" shadow-intensity="1"` },
  cloth: { attributes: 'src="models/chair.glb"' },
  glass: { attributes: 'src="models/bottle.glb" skybox-image="models/sunset.hdr"' },
  'glass among blended surfaces': {
    children: ball(0, 'color="red" opacity="0.5"') + ball(0.5, 'transmission="1" roughness="0"'),
  },
  'a grounded skybox': {
    attributes: `${ROBOT} skybox-image="models/sunset.hdr" skybox-height="1.5m" skybox-blur="0.1"`,
  },
  'a section': {
    attributes: 'src="models/gearbox.glb" section="0 1 0 0.112" projection="orthographic"',
  },
  'edges and ghosts': {
    attributes: 'src="models/gearbox.glb" edges line-width="2"',
    children:
      '<taos-node name="Motor" ghosted></taos-node><taos-node name="Middle wheel" opacity="0.5"></taos-node>' +
      ball(0.2, 'size="0.05"'),
  },
  'occlusion and bounced light': {
    attributes: 'quality="auto" shadow-intensity="1" camera-orbit="0deg 75deg 200%"',
    children: ball(0, 'color="red"') + ball(1, 'transmission="1" roughness="0.1"'),
  },
  'a photograph': {
    attributes: 'quality="best" section="0 0 1 0.2" skybox-image="models/sunset.hdr" f-stop="2"',
    children: `${ball(0, 'emissive="orange" clearcoat="1"') + ball(1, 'transmission="1" thickness="1"')}
      <taos-light></taos-light>`,
  },
  bloom: { attributes: 'bloom="1"', children: ball(0, 'emissive="orange" emissive-strength="8"') },
  shadows: {
    attributes: 'environment-image="none"',
    children: `${ball(0, '') + FLOOR}
      <taos-light shadow></taos-light>
      <taos-light type="spot" position="-2 2 1" shadow></taos-light>
      <taos-light type="point" position="0 2 -1" range="6" shadow></taos-light>
      <taos-light type="hemisphere" intensity="0.3"></taos-light>`,
  },
  'many lights': {
    children:
      FLOOR +
      ball(0, '') +
      Array.from(
        { length: 40 },
        (_, i) =>
          `<taos-light type="point" position="${i / 10 - 2} 0 1" range="1.5" intensity="0.2" color="red"></taos-light>`,
      ).join(''),
  },
  surfaces: {
    children: [
      ball(-2, 'color="blue" opacity="0.5" double-sided'),
      ball(-1, 'color="tan" grain="0.5" relief="0.5" outline'),
      ball(0, 'color="red" unlit edges'),
      ball(1, 'color="black" wireframe segments="6"'),
      ball(2, 'color="green" clearcoat="1" alpha-cutoff="0.5"'),
    ].join(''),
  },
  ...oneForEach('tone-mapping', '', ball(0, 'color="tan"')),
  ...oneForEach('debug', `${ROBOT} sdf-resolution="12"`, '<taos-light type="spot"></taos-light>'),
};

// KTX2 is left out: Mesa's software driver takes minutes to sample a compressed texture.
const CORPUS_MODELS = [
  'khronos/DamagedHelmet/DamagedHelmet.glb',
  'khronos/Fox-Binary/Fox.glb',
  'khronos/AlphaBlendModeTest/AlphaBlendModeTest.glb',
  'khronos/AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf',
  'khronos/AnisotropyStrengthTest/AnisotropyStrengthTest.gltf',
  'khronos/CesiumMan-Draco/CesiumMan.gltf',
  'khronos/DispersionTest/DispersionTest.glb',
  'khronos/IridescenceSuzanne/IridescenceSuzanne.gltf',
  'khronos/MeshPrimitiveModes/MeshPrimitiveModes.gltf',
  'khronos/SimpleInstancing/SimpleInstancing.glb',
  'khronos/SpecularTest/SpecularTest.glb',
  'khronos/TextureTransformMultiTest/TextureTransformMultiTest.glb',
  'khronos/VertexColorTest/VertexColorTest.gltf',
  'wild/gltfpack-japanese-bridge-garden/scene.glb',
];

export const CORPUS_SCENES = Object.fromEntries(
  CORPUS_MODELS.map((path) => [
    path.split('/')[1],
    { attributes: `src="/test-data/corpus/${path}"` },
  ]),
);
