import type { SceneNode } from '../../scene/node.js';

/** Adds ambient or hemisphere radiance to a linear function of direction: four numbers a channel. */
export function addFill(rows: Float32Array, { light, worldMatrix: m }: SceneNode): void {
  const { type, color, groundColor, intensity } = light!;
  const length = Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]) || 1;
  const radiance = intensity / Math.PI;
  for (let channel = 0; channel < 3; channel++) {
    const sky = color[channel] * radiance;
    const ground = type === 'ambient' ? sky : groundColor[channel] * radiance;
    for (let i = 0; i < 3; i++) {
      rows[channel * 4 + i] += (((sky - ground) / 2) * m[8 + i]) / length;
    }
    rows[channel * 4 + 3] += (sky + ground) / 2;
  }
}
