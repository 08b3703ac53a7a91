// One chunk holds all that scripts call synchronously once a model has loaded.
export { prepareCutOuts } from './cut-outs.js';
export { modelApiOf } from './model-api.js';
export {
  materialFromPoint,
  nodeFromPoint,
  positionAndNormalFromPoint,
  surfaceFromPoint,
} from './pointing.js';
export { completeTexture, loadTexture } from './textures.js';
