// anywidget and exported pages take one module. This one carries the others as text.

const OWN_IMPORT = /^((?:import|export)\b[^;"]*)"\.\/([^"]+)"/gm;

/**
 * Return a function that imports one of the modules. Each gets an address of its own, which
 * replaces its file name in the others' imports.
 * @param {Record<string, string>} sources the code, by file name
 * @returns {(name: string) => Promise<any>}
 */
export function loader(sources) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  const address = (name) => {
    if (addresses[name]) return addresses[name];
    const code = sources[name].replace(OWN_IMPORT, (_, start, other) => `${start}"${address(other)}"`);
    return (addresses[name] = URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  };
  // Every widget brings this file, and they share the modules of the first.
  const page = /** @type {any} */ (globalThis);
  const key = Symbol.for(`meetlab ${Object.values(sources).join()}`);
  const shared = (page[key] ??= address);
  return (name) => import(shared(name));
}
