import { lazy } from '../../../base/lazy.js';
import { inBackground } from '../../model-reader.js';
import type { GltfExtension } from '../extension.js';
import { otherImage } from './other-image.js';

export default {
  ...otherImage('KHR_texture_basisu'),
  start() {
    inBackground(
      lazy(() => import('../../ktx2/transcode.js')).then((module) => module.startTranscoder()),
    );
  },
} satisfies GltfExtension;
