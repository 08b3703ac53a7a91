// Paths of prims, such as /Chair/Seat.points, and of assets.

export function childPath(parent: string, name: string): string {
  return parent === '/' ? `/${name}` : `${parent}/${name}`;
}

export function namesOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

/** Whether `path` is the prim `prefix`, or a prim or property below it. */
export function isWithin(path: string, prefix: string): boolean {
  if (!path.startsWith(prefix)) return false;
  const next = path[prefix.length];
  return next === undefined || next === '/' || next === '.' || prefix === '/';
}

/** The prim's path, and the property's name if there is one. */
export function splitProperty(path: string): [prim: string, property: string] {
  const dot = path.indexOf('.');
  return dot < 0 ? [path, ''] : [path.slice(0, dot), path.slice(dot + 1)];
}

/** Without "." and, as far as can be, "..". */
function collapse(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (name !== '.') names.push(name);
  }
  return names.join('/');
}

/** A prim's or property's path from the root, without variant selections. */
export function absolutePath(path: string, anchor: string): string {
  if (path.includes('{'))
    path = path.replace(/\{[^{}]*\}(?=[^{/.])/g, '/').replace(/\{[^{}]*\}/g, '');
  if (path === '' || path[0] === '/') return path;
  return collapse(childPath(anchor, path)).replace('/.', '.');
}

/**
 * An asset's path from the model's folder, given that of the layer which names it. A package counts
 * as a folder, so a.usdz[b.png] is a.usdz/b.png.
 */
export function assetPath(asset: string, layer: string): string {
  if (/^([a-z][\w+.-]*:|\/|\\\\)/i.test(asset)) return asset;
  const path = asset.replaceAll('\\', '/').replace(/(\.usdz)\[(.*)\]$/i, '$1/$2');
  return collapse(layer.slice(0, layer.lastIndexOf('/') + 1) + path);
}
