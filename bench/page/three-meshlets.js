// A viewer made of three's MeshletDrawingPipeline, framed and turned as the elements are.
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { MeshletDrawingPipeline } from 'three/addons/pipelines/MeshletDrawingPipeline.js';
import * as THREE from 'three/webgpu';

const { degToRad } = THREE.MathUtils;
const canvas = document.querySelector('canvas');

async function createRenderer() {
  const { limits } = await navigator.gpu.requestAdapter();
  const { maxBufferSize, maxStorageBufferBindingSize } = limits;
  // The pipeline keeps all vertices in one storage buffer.
  const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
  const renderer = new THREE.WebGPURenderer({ canvas, antialias: true, requiredLimits });
  renderer.drawingPipeline = new MeshletDrawingPipeline({
    lodThreshold: 1,
    dag: 'dag' in canvas.dataset,
  });
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
  return renderer.init();
}

/** The sphere about the middle of the box that holds every vertex. */
function sphereAround(model) {
  const center = new THREE.Box3().setFromObject(model, true).getCenter(new THREE.Vector3());
  const vertex = new THREE.Vector3();
  let squared = 0;
  model.traverse(({ geometry, matrixWorld }) => {
    const positions = geometry?.attributes.position;
    for (let i = 0; i < positions?.count; i++) {
      vertex.fromBufferAttribute(positions, i).applyMatrix4(matrixWorld);
      squared = Math.max(squared, vertex.distanceToSquared(center));
    }
  });
  return { center, radius: Math.sqrt(squared) };
}

/** A case gives its camera in degrees and metres. Without one, it is `0deg 75deg 105%`. */
function viewOf(model) {
  const { center, radius } = sphereAround(model);
  const numbersIn = (name) => canvas.dataset[name]?.split(' ').map(parseFloat);
  const [fieldOfView] = numbersIn('fieldOfView') ?? [30];
  const framed = (1.05 * radius) / Math.sin(degToRad(fieldOfView / 2));
  const [theta, phi, distance] = numbersIn('orbit') ?? [0, 75, framed];
  const aspect = canvas.width / canvas.height;
  const near = Math.max(distance - radius, radius / 1000);
  return {
    camera: new THREE.PerspectiveCamera(fieldOfView, aspect, near, distance + 2 * radius),
    target: center.fromArray(numbersIn('target') ?? center.toArray()),
    orbit: new THREE.Spherical(distance, degToRad(phi), degToRad(theta)),
  };
}

async function show() {
  const [renderer, gltf] = await Promise.all([
    createRenderer(),
    new GLTFLoader().loadAsync(canvas.dataset.src),
  ]);
  // The pipeline keeps a static group on the GPU, and nothing in the scene is walked each frame.
  const scene = new THREE.Scene().add(new THREE.BundleGroup().add(gltf.scene));
  scene.updateMatrixWorld();
  scene.matrixWorldAutoUpdate = false;
  scene.environment = new THREE.PMREMGenerator(renderer).fromScene(
    new RoomEnvironment(),
    0.04,
  ).texture;

  const { camera, target, orbit } = viewOf(gltf.scene);
  const start = orbit.theta;
  function turnTo(angle) {
    orbit.theta = start - angle;
    camera.position.setFromSpherical(orbit).add(target);
    camera.lookAt(target);
  }
  turnTo(0);
  // Builds every mesh's meshlets, which would otherwise take a frame each.
  await renderer.compileAsync(scene, camera);

  const speed = Number(canvas.dataset.radiansPerSecond ?? 0);
  const began = performance.now();
  renderer.setAnimationLoop((time) => {
    turnTo((speed * (time - began)) / 1000);
    renderer.render(scene, camera);
  });
  canvas.meshlets = renderer.drawingPipeline.info;
}

show().then(
  () => canvas.dispatchEvent(new Event('load')),
  (error) => canvas.dispatchEvent(new ErrorEvent('error', { error })),
);
