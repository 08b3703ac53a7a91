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

/** Three fills every face as if it were convex, so its own triangulator cuts them up first. */
function withTriangles(obj) {
  const points = [];
  return obj.replace(/^([vf])[ \t]+(.*)/gm, (line, keyword, rest) => {
    const words = rest.trim().split(/\s+/);
    if (keyword === 'v') points.push(new THREE.Vector3(...words.map(Number)));
    if (keyword === 'v' || words.length < 4) return line;
    const corners = words.map((word) => parseInt(word)).map((i) => points.at(i < 0 ? i : i - 1));
    const normal = new THREE.Vector3();
    corners.forEach((corner, i) =>
      normal.add(
        corners
          .at(i - 1)
          .clone()
          .cross(corner),
      ),
    );
    const flatten = new THREE.Quaternion().setFromUnitVectors(
      normal.normalize(),
      new THREE.Vector3(0, 0, 1),
    );
    const flat = corners.map((corner) =>
      new THREE.Vector2().copy(corner.clone().applyQuaternion(flatten)),
    );
    return THREE.ShapeUtils.triangulateShape(flat, [])
      .map((triangle) => `f ${triangle.map((i) => words[i]).join(' ')}`)
      .join('\n');
  });
}

const READERS = {
  gltf: async (url) => withMaterials((await gltfLoader.loadAsync(url)).scene, unlit),
  glb: (url) => READERS.gltf(url),
  async obj(url) {
    const text = await (await fetch(url)).text();
    return withMaterials(new OBJLoader().parse(withTriangles(text)), () => twoSided);
  },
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
    // Three passes this extension on unread.
    node.visible = node.userData.gltfExtensions?.KHR_node_visibility?.visible ?? true;
    if (node.isPoints)
      node.material = new THREE.PointsMaterial({ size: 2, sizeAttenuation: false });
  });
  // Twice the size makes 16 samples a pixel. With 4, slivers come out as scattered dots.
  renderer.setSize(2 * size, 2 * size);
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  context.globalCompositeOperation = 'copy';
  const pictures = views.map(({ orbit: { radius, phi, theta }, target, fieldOfView }) => {
    const camera = new THREE.PerspectiveCamera(fieldOfView, 1, radius / 100, radius * 100);
    camera.position.setFromSphericalCoords(radius, phi, theta).add(target);
    camera.lookAt(target.x, target.y, target.z);
    renderer.render(root, camera);
    context.drawImage(renderer.domElement, 0, 0, size, size);
    return canvas.toDataURL();
  });
  root.traverse(({ geometry, material }) => {
    geometry?.dispose();
    material?.map?.dispose();
  });
  return pictures;
}
