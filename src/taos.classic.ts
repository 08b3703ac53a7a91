// For a plain <script src>. The URL is made absolute because a classic script from another origin
// has no base for `import()`.
void import(new URL('taos.js', (document.currentScript as HTMLScriptElement).src).href);
