import { decodeRadiance } from './radiance.js';
import { serveDecoder } from './serve-decoder.js';

serveDecoder(decodeRadiance);
