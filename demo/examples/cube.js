import * as taos from 'taos-model/engine';
import { box, unwrap } from 'taos-model/geometry';

const material = taos.createMaterial({
  baseColor: [0.55, 0.1, 0.03, 1],
  metallic: 0,
  roughness: 0.4,
});
const cube = new taos.SceneNode();
cube.shape = { parts: [{ mesh: unwrap(box()), material }] };

const sun = new taos.SceneNode().setPosition([-2, 3, 1]);
sun.lookAt([0, 0, 0]).light = taos.createLight({ intensity: 2 });

const scene = new taos.Scene().add(cube).add(sun);
const camera = new taos.Camera();
camera.setPosition([0, 1.5, 2.6]).lookAt([0, 0, 0]);

const canvas = document.querySelector('#cube');
const context = canvas.getContext('webgpu');
const renderer = new taos.Renderer(await taos.sharedDevice());
await renderer.prepare(scene);

requestAnimationFrame(function frame(time) {
  const half = time / 3000;
  cube.setRotation([0, Math.sin(half), 0, Math.cos(half)]);
  renderer.render(scene, camera, context);
  requestAnimationFrame(frame);
});
