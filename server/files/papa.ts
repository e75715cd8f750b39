import { createRequire } from 'node:module';
import type PapaParse from 'papaparse';

/** `import` would first scan the package's source for its exports, at every command's start. */
export const Papa = createRequire(import.meta.url)('papaparse') as typeof PapaParse;
