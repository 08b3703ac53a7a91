import { decodeExr } from './exr/decode-exr.js';
import { serveDecoder } from './serve-decoder.js';

serveDecoder(decodeExr);
