import { defineChildElements } from './elements/children/define.js';
import { TaosModel } from './elements/taos-model.js';

export { TaosModel };
export {
  TaosAsset,
  TaosGroup,
  TaosLight,
  TaosMaterial,
  TaosMeasure,
  TaosNode,
  TaosPrimitive,
} from './elements/children/elements.js';

export type { ErrorCode, Warning } from './base/errors.js';
export type { HotspotConfig, HotspotData } from './elements/content/hotspots.js';
export type { ModelApi } from './elements/content/model-api.js';
export type { ModelMaterial } from './elements/content/model-material.js';
export type { ModelNode } from './elements/content/model-node.js';
export type { SurfacePoint } from './elements/content/pointing.js';
export type { ModelTexture } from './elements/content/textures.js';
export type { ErrorDetail, TaosModelEventMap } from './elements/viewer/events.js';
export type { SceneExportOptions } from './elements/viewer/export.js';
export type { SphericalPosition, Stats, Vector3D } from './elements/viewer/measures.js';
export type { BlobOptions } from './elements/viewer/screenshot.js';
export type { Limits, ModelSource } from './formats/load-options.js';

declare global {
  interface HTMLElementTagNameMap {
    'taos-model': TaosModel;
  }
}

// A server has no document, and a page may include the script twice.
if (globalThis.document && !customElements.get('taos-model')) {
  customElements.define('taos-model', TaosModel);
  defineChildElements();
}
