import shader from '../../../shaders/post/other-tone-mappers.wgsl';
import { constants } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Outputs } from '../resources.js';
import { TONE_MAPPINGS } from '../settings.js';

/** Brings the shader code of every tone mapping but the default. The resolve draws with it. */
export default class ToneMapper implements Pass<object, Outputs<'toneMapper'>> {
  plan({ settings }: Frame): Outputs<'toneMapper'> {
    const choice = constants({ TONE_MAPPER: TONE_MAPPINGS.indexOf(settings.toneMapping) });
    return { toneMapper: [choice, ...shader] };
  }
}
