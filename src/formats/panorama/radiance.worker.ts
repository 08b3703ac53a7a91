import { decodeRadiance } from './radiance.js';
import { servePanoramaDecoder } from './serve-decoder.js';

servePanoramaDecoder(decodeRadiance);
