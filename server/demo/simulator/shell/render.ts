import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ejs from 'ejs';
import type { Response } from 'express';

export const VIEWS = fileURLToPath(new URL('../../../../views/simulator', import.meta.url));

export function renderView(view: string, locals: object): Promise<string> {
  return ejs.renderFile(join(VIEWS, `${view}.ejs`), locals, { cache: true });
}

/** A page without Canvas's menus around it. */
export async function renderBare(
  res: Response,
  view: string,
  locals: { title: string } & Record<string, unknown>,
): Promise<void> {
  const body = await renderView(view, locals);
  res.send(await renderView('document', { title: locals.title, body, highContrast: false }));
}
