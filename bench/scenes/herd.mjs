import { glbOf } from './glb-writer.mjs';
import { onSquare, randomNumbers } from './layout.mjs';

const SPACING = 2.2;

/** 3,025 copies of a GLB that has one node and is about 2 m across, each facing its own way. */
export function herdOf(glb, scale) {
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(glb.toString('utf8', 20, jsonEnd));
  const random = randomNumbers();
  const count = Math.ceil(3025 * scale);
  const places = Array.from({ length: count }, (_, i) => {
    const half = Math.PI * random();
    return {
      translation: onSquare(i, count).map((value) => SPACING * value),
      rotation: [0, Math.sin(half), 0, Math.cos(half)],
      children: [count + i],
    };
  });
  const nodes = [...places, ...Array(count).fill(json.nodes[0])];
  return glbOf({ ...json, nodes, scenes: [{ nodes: [...places.keys()] }] }, [
    glb.subarray(jsonEnd + 8),
  ]);
}
