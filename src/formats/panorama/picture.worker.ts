import { decodePicture } from './picture.js';
import { servePanoramaDecoder } from './serve-decoder.js';

servePanoramaDecoder(decodePicture);
