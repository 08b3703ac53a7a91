// The library is under the LGPL, so its loader is built into a file of its own, which can be replaced.
export { default } from 'occt-import-js';
