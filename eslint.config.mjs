import js from '@eslint/js';
import baseline from 'eslint-plugin-baseline-js';
import esX from 'eslint-plugin-es-x';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** From the bottom up. A folder imports only from the rows above its own. */
const LAYERS = [
  ['base'],
  ['geometry'],
  ['scene'],
  ['gpu', 'formats'],
  ['render', 'sdf'],
  ['elements'],
];

const LAZY_ARROW = 'CallExpression[callee.name="lazy"] > ArrowFunctionExpression[params.length=0]';
const BARE_IMPORT = {
  selector: `ImportExpression:not(${LAZY_ARROW}[async=false] > [source.type="Literal"].body)`,
  message: "Write lazy(() => import('./x.js')), so that a failed download is tried again.",
};

/** es-x does not know the types of the built-in iterators. tsc's `lib` refuses the other forms. */
const ITERATOR_HELPER = {
  selector:
    'MemberExpression[property.name!="next"] > CallExpression.object[arguments.length=0][callee.property.name=/^(keys|values|entries)$/]',
  message: 'Our oldest browsers have no iterator helpers. Spread the iterator into an array.',
};
const ALWAYS_RESTRICTED = [BARE_IMPORT, ITERATOR_HELPER];

/**
 * Holds src/ to package.json's browserslist, which comes to the web of 2022. The build rewrites
 * newer syntax, but adds no functions. es-x knows those of the language, and Baseline the web's.
 */
const oldestBrowsers = {
  files: ['src/**/*.ts'],
  extends: [esX.configs['flat/restrict-to-es2022']],
  plugins: { 'baseline-js': baseline },
  languageOptions: {
    parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
  },
  rules: {
    'es-x/no-regexp-lookbehind-assertions': 'error',
    'es-x/no-array-prototype-findlast-findlastindex': 'off',
    'baseline-js/use-baseline': [
      'error',
      {
        available: 2022,
        includeWebApis: { preset: 'type-aware' },
        includeJsBuiltins: { preset: 'type-aware' },
        ignoreFeatures: [
          // Asked for before it is used.
          'webgpu',
          'webgl2',
          'webxr-device',
          'webxr-hit-test',
          // Our browsers have the parts that we use.
          'autonomous-custom-elements',
          'js-modules-workers',
          'request-video-frame-callback',
          // Hints, which a browser may pass over.
          'canvas-2d-willreadfrequently',
          'input-file-webkitdirectory',
          'video',
        ],
      },
    ],
  },
};

/** The elements see a renderer only through its interface and the function that makes one. */
const BEHIND_THE_BACKEND = {
  regex: '^(\\.\\./)+(gpu/|render/(?!(request-)?backend\\.js$))',
  message: 'src/elements reaches the GPU only through render/backend.ts.',
};

const importDirection = LAYERS.flatMap((row, level) =>
  row.map((folder) => {
    const forbidden = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== folder);
    const patterns = [];
    if (forbidden.length > 0) {
      patterns.push({
        regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
        message: `src/${folder} may import only from lower layers.`,
      });
    }
    if (folder !== 'elements') {
      patterns.push({ regex: '^(lit|@lit/)', message: 'Only src/elements may use Lit.' });
    } else patterns.push(BEHIND_THE_BACKEND);
    // The rule for static imports does not see import().
    const dynamic = patterns.map(({ regex, message }) => ({
      selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`,
      message,
    }));
    return {
      files: [`src/${folder}/**/*.ts`],
      rules: {
        'no-restricted-imports': ['error', { patterns }],
        'no-restricted-syntax': ['error', ...ALWAYS_RESTRICTED, ...dynamic],
      },
    };
  }),
);

export default tseslint.config(
  { ignores: ['**/dist', 'out', '.gpu-*'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommended],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-syntax': ['error', ...ALWAYS_RESTRICTED],
    },
  },
  oldestBrowsers,
  importDirection,
  // These two are what loads the rest.
  {
    files: ['src/taos.classic.ts', 'src/base/chunk-loader.ts'],
    rules: { 'no-restricted-syntax': ['error', ITERATOR_HELPER] },
  },
);
