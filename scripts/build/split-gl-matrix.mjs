// A bundler keeps each module in one chunk, so every gl-matrix function that any lazy chunk calls
// would be loaded with the first picture. Here each function is imported as a module of its own.
import MagicString from 'magic-string';

const IMPORT = /^import \{([^}]*)\} from "gl-matrix";$/m;

export function splitGlMatrix() {
  return {
    name: 'split-gl-matrix',
    transform(code, id) {
      const names = id.endsWith('.ts') && IMPORT.exec(code)?.[1].match(/\w+/g);
      if (!names) return null;
      const edited = new MagicString(code);
      const imports = new Set();
      const member = new RegExp(`(?<![\\w$]|[^.]\\.)(${names.join('|')})\\.(\\w+)`, 'g');
      edited.replace(member, (_, module, name) => {
        const alias = `${module}$${name}`;
        imports.add(`import { ${name} as ${alias} } from "gl-matrix/esm/${module}.js?${name}";`);
        return alias;
      });
      edited.replace(IMPORT, () => [...imports].join(''));
      const bare = new RegExp(`[=(,] ?(${names.join('|')}) ?[;),[]`).exec(edited.toString());
      if (bare)
        this.error(`Use gl-matrix only as ${bare[1]}.someFunction, so that it can be split.`);
      return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
    },
    async resolveId(source, importer) {
      const [path, name] = source.split('?');
      if (!path.startsWith('gl-matrix/') || !name) return null;
      const resolved = await this.resolve(path, importer);
      return { ...resolved, id: `${resolved.id}?${name}` };
    },
    load(id) {
      return isGlMatrixFunction(id)
        ? this.fs.readFile(id.split('?')[0], { encoding: 'utf8' })
        : null;
    },
  };
}

export function isGlMatrixFunction(id) {
  return /gl-matrix.*\?\w+$/.test(id);
}
