import { decodeExr } from './exr/decode-exr.js';
import { servePanoramaDecoder } from './serve-decoder.js';

servePanoramaDecoder(decodeExr);
