import type { Attributes, Mesh } from './mesh.js';

/** Has a mesh free its own arrays once they are on the GPU. One that deforms is bounded from them. */
export function releaseAfterUpload(mesh: Mesh): Mesh {
  if (mesh.influences || mesh.morphTargets?.length) return mesh;
  mesh.onUploaded = () => {
    const emptied = Object.entries(mesh.attributes).map(([name, values]) => [
      name,
      values?.slice(0, 0),
    ]);
    mesh.attributes = Object.fromEntries(emptied) as Attributes;
    mesh.indices &&= new Uint16Array(0);
  };
  return mesh;
}
