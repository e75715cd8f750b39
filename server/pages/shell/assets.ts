import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express from 'express';

export const VIEWS = fileURLToPath(new URL('../../../views', import.meta.url));

const FOLDER = join(VIEWS, 'assets');
const HTMX = createRequire(import.meta.url).resolve('htmx.org/dist/htmx.min.js');
const FOREVER = { maxAge: '1y', immutable: true };

// The address changes with the content, so browsers may keep each file for good.
function addressOf(name: string, path = join(FOLDER, name)): string {
  const version = createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 10);
  return `/assets/${name}?v=${version}`;
}

const names = new Set(['kith.css', ...readdirSync(FOLDER)]);

function addressesOf(extension: string): string[] {
  return [...names].filter((name) => name.endsWith(extension)).map((name) => addressOf(name));
}

/** Navigation replaces only the body, so the head links every style and script once. */
export const ASSETS = {
  styles: addressesOf('.css'),
  htmx: addressOf('htmx.min.js', HTMX),
  scripts: addressesOf('.js'),
};

export const assetRoutes = express
  .Router()
  .get('/htmx.min.js', (_request, response) => {
    response.sendFile(HTMX, { ...FOREVER, dotfiles: 'allow' });
  })
  .use(express.static(FOLDER, FOREVER));
