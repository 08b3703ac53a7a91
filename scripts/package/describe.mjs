// Writes what lies beside the code in dist/: declarations, manifest, editor data and notices.
import { execSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST, listFiles, ROOT } from '../paths.mjs';
import { htmlCustomData, webTypes } from './editor-data.mjs';
import { jsxTypes } from './jsx-types.mjs';
import { manifestOf, readElements } from './manifest.mjs';
import { thirdPartyNotices } from './notices.mjs';

/** A user's compiler can resolve neither a shader nor a `?worker`, so their types are spelled out. */
function withoutAssetImports(declarations) {
  const reexport = /^export \{ default(?: as (\w+))? \} from '.*(\.wgsl|\?worker|\?url)';$/gm;
  return declarations.replace(reexport, (_, name = 'default', kind) => {
    const type = kind === '.wgsl' ? 'readonly string[]' : 'string';
    return `declare const _${name}: ${type};\nexport { _${name} as ${name} };`;
  });
}

const write = (name, text) => writeFileSync(join(DIST, name), text);
const writeJson = (name, value) => write(name, JSON.stringify(value, null, 2));
const elements = readElements();

const types = join(DIST, 'types');
rmSync(types, { recursive: true, force: true });
execSync(
  `npx tsc --declaration --emitDeclarationOnly --stripInternal --noCheck --outDir "${types}"`,
  { cwd: ROOT, stdio: 'inherit' },
);
for (const file of listFiles(types, '.d.ts')) {
  writeFileSync(file, withoutAssetImports(readFileSync(file, 'utf8')));
}
write('types/jsx.d.ts', jsxTypes(elements));
appendFileSync(join(types, 'taos.d.ts'), "export type { TaosElements } from './jsx.js';\n");

writeJson('custom-elements.json', manifestOf(elements));
writeJson('html.custom-data.json', htmlCustomData(elements));
writeJson(
  'web-types.json',
  webTypes(elements, JSON.parse(readFileSync(join(ROOT, 'package.json')))),
);
write('THIRD-PARTY-NOTICES.md', thirdPartyNotices());
