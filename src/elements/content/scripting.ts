// One chunk holds all that scripts call synchronously once a model has loaded.
export { prepareCutOuts } from './cut-outs.js';
export { dataUrlOf } from '../viewer/data-url.js';
export { frameChosen } from '../viewer/frame-nodes.js';
export { modelApiOf } from './model-api.js';
export {
  materialFromPoint,
  nodeFromPoint,
  positionAndNormalFromPoint,
  surfaceFromPoint,
} from './pointing.js';
export { completeTexture } from './textures.js';
export { prepareLinePicks } from './view-rays.js';
