import { decodePicture } from './picture.js';
import { serveDecoder } from './serve-decoder.js';

serveDecoder(decodePicture);
