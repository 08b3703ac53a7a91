import browserslistToEsbuild from 'browserslist-to-esbuild';
import { ROOT } from '../paths.mjs';

/** The oldest browsers supported, from package.json, as esbuild names them. */
export const TARGETS = browserslistToEsbuild(undefined, { path: ROOT });
