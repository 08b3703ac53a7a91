// A module of its own, since Node cannot load this kind of import.
export { default } from './bvh.worker.js?worker';
