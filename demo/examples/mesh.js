import { MeshBuilder, unwrap } from 'taos-model/geometry';

const { cos, sin, PI } = Math;
const ribbed = (size) => (u, v) =>
  size * (1 + 0.07 * cos(24 * PI * u) * sin(PI * v));
const green = (u, v) => [0.04, 0.3 - 0.18 * v, 0.1];

const builder = new MeshBuilder()
  .blob([0, 0.62, 0], ribbed(0.3), green, 96)
  .blob([0.2, 0.95, 0], ribbed(0.14), green, 96)
  .color([0.9, 0.15, 0.25])
  .sphere([0.25, 1.1, 0], 0.045)
  .color([0.5, 0.13, 0.05])
  .roughness(0.9)
  .grain(0.15)
  .cylinder([0, 0, 0], [0, 0.34, 0], 0.27)
  .cylinder([0, 0.34, 0], [0, 0.44, 0], 0.31);

const cactus = document.querySelector('#cactus');
cactus.geometry = unwrap(builder.build());
