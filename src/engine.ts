// The `taos-model/engine` entry: what the elements are built on, without Lit or the DOM.

export { TaosError, type ErrorCode, type Warning } from './base/errors.js';
export { exportGlb, exportUsdz } from './formats/export/engine.js';
export type { ExportOptions, GltfOptions } from './formats/export/options.js';
export { loadModel } from './formats/load-model.js';
export type { LoadOptions } from './formats/load-options.js';
export { loadPanorama } from './formats/panorama/load-panorama.js';
export { imageFromUrl } from './formats/remote-image.js';
export { sharedDevice } from './gpu/shared-device.js';
export type { FrameStatus, RenderStats } from './render/backend.js';
export type { RenderTarget } from './render/output.js';
export { Renderer } from './render/renderer.js';
export type { RenderSettings } from './render/settings.js';
export { Animator } from './scene/animation/animator.js';
export { Camera, type Lens } from './scene/camera.js';
export { createLight, type Light } from './scene/light.js';
export { createMaterial, updateMaterial, type Material } from './scene/material.js';
export type { ModelData } from './scene/model-data.js';
export { Model } from './scene/model.js';
export { SceneNode, type Part, type Shape, type Skin } from './scene/node.js';
export type { Hit, Ray } from './scene/picking.js';
export { pick, type PickOptions } from './scene/picking/lines.js';
export { Scene, type Panorama } from './scene/scene.js';
export { createTexture, type Texture, type TextureImage } from './scene/texture.js';
export { SdfVolume, type BakeOptions } from './sdf/sdf-volume.js';
