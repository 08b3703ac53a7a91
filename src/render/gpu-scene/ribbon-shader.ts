export { default } from '../../../shaders/raster/ribbons.wgsl';
