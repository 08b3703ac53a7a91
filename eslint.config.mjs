import js from '@eslint/js';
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
    }
    // The rule for static imports does not see import().
    const dynamic = patterns.map(({ regex, message }) => ({
      selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`,
      message,
    }));
    return {
      files: [`src/${folder}/**/*.ts`],
      rules: {
        'no-restricted-imports': ['error', { patterns }],
        'no-restricted-syntax': ['error', ...dynamic],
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
    },
  },
  importDirection,
);
