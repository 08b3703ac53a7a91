import * as taos from 'taos-model/engine';
import { MeshBuilder, unwrap } from 'taos-model/geometry';

const scene = new taos.Scene();
const builder = new MeshBuilder().color([0.03, 0.04, 0.05]);
builder.cylinder([0, -0.14, 0], [0, -0.06, 0], 0.3);
const joints = [];
const binds = [];

for (let i = 0; i < 6; i++) {
  const [y, radius] = [i * 0.25, 0.12 - i * 0.012];
  builder.joint(i).color([0.02, 0.25, 0.23]);
  builder.sphere([0, y, 0], radius).color([0.75, 0.36, 0.05]);
  builder.capsule([0, y, 0], [0, y + 0.25, 0], radius * 0.6);

  joints.push(new taos.SceneNode().setPosition([0, i && 0.25, 0]));
  (joints[i - 1] ?? scene).add(joints[i]);
  binds.push([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1]);
}

const material = taos.createMaterial({
  metallic: 0,
  roughness: 0.3,
});
const arm = new taos.SceneNode();
arm.shape = {
  parts: [{ mesh: unwrap(builder.build()), material }],
  skin: {
    joints,
    inverseBindMatrices: new Float32Array(binds.flat()),
  },
};

const camera = new taos.Camera();
camera.setPosition([0, 1.1, 2.5]).lookAt([0, 0.65, 0]);
const canvas = document.querySelector('#arm');
const context = canvas.getContext('webgpu');
const renderer = new taos.Renderer(await taos.sharedDevice());
await renderer.prepare(scene.add(arm));

requestAnimationFrame(function frame(time) {
  joints.forEach((joint, i) => {
    const half = i && 0.25 * Math.sin(time / 700 - i * 0.9);
    joint.setRotation([0, 0, Math.sin(half), Math.cos(half)]);
  });
  renderer.render(scene, camera, context);
  requestAnimationFrame(frame);
});
