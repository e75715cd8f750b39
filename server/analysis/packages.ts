// eslint-disable-next-line no-restricted-imports -- it loads code, and reads no data
import { createRequire } from 'node:module';

/**
 * Loads a CommonJS package, at once or on first use. `import` would first scan its whole source
 * for the names that it exports, which takes five times as long as running it.
 */
export const loadPackage: (name: string) => unknown = createRequire(import.meta.url);
