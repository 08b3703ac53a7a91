// Runs in the page: reads a model with three's loaders, and draws what it covers with WebGL.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';

const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true });
const gltfLoader = new GLTFLoader()
  .setDRACOLoader(new DRACOLoader().setDecoderPath('/three-libs/draco/gltf/'))
  .setKTX2Loader(new KTX2Loader().setTranscoderPath('/three-libs/basis/').detectSupport(renderer))
  .setMeshoptDecoder(MeshoptDecoder);

/** These formats do not say which side is the front. */
const twoSided = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });

/** Keeps only what decides coverage, so that few shaders are compiled. */
function unlit({ side, map, alphaTest, opacity, transparent, vertexColors }) {
  const alpha = (transparent || alphaTest > 0) && { map, alphaTest, opacity, vertexColors };
  return new THREE.MeshBasicMaterial({ side, transparent, ...alpha });
}

function withMaterials(root, replace) {
  root.traverse((node) => {
    if (node.isMesh) node.material = replace(node.material);
  });
  return root;
}

const READERS = {
  gltf: async (url) => withMaterials((await gltfLoader.loadAsync(url)).scene, unlit),
  glb: (url) => READERS.gltf(url),
  obj: async (url) => withMaterials(await new OBJLoader().loadAsync(url), () => twoSided),
  stl: async (url) => new THREE.Mesh(await new STLLoader().loadAsync(url), twoSided),
  async ply(url) {
    const geometry = await new PLYLoader().loadAsync(url);
    return geometry.index ? new THREE.Mesh(geometry, twoSided) : new THREE.Points(geometry);
  },
};

/** A PNG data URL for each `{ orbit, target, fieldOfView }`. */
export async function drawWithThree(url, views, size) {
  const root = await READERS[url.split('.').pop().toLowerCase()](url);
  root.traverse((node) => {
    node.frustumCulled = false;
    if (node.isPoints) node.material = new THREE.PointsMaterial({ sizeAttenuation: false });
  });
  renderer.setSize(size, size);
  const pictures = views.map(({ orbit: { radius, phi, theta }, target, fieldOfView }) => {
    const camera = new THREE.PerspectiveCamera(fieldOfView, 1, radius / 100, radius * 100);
    camera.position.setFromSphericalCoords(radius, phi, theta).add(target);
    camera.lookAt(target.x, target.y, target.z);
    renderer.render(root, camera);
    return renderer.domElement.toDataURL();
  });
  root.traverse(({ geometry, material }) => {
    geometry?.dispose();
    material?.map?.dispose();
  });
  return pictures;
}
