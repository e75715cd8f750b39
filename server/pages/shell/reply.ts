import { UserError } from '../../system/user-error.ts';
import type { Fragments, Pages } from '../templates.ts';

export type PageReply =
  | {
      kind: 'page';
      view: string;
      layout?: 'frame/layout';
      locals: { title: string; language?: { tag: string } };
      status: number;
    }
  | { kind: 'fragment'; view: string; locals: object; status: number }
  | { kind: 'download'; filename: string; body: string | Uint8Array }
  | { kind: 'json'; body: object }
  | { kind: 'redirect'; path: string }
  | { kind: 'leave'; url: string; fields: Record<string, string> | null }
  | { kind: 'nothing' };

/** `views/<view>.ejs` inside the layout. */
export function page<View extends keyof Pages>(
  view: View,
  locals: Pages[View],
  status = 200,
): PageReply {
  return { kind: 'page', view, locals, status };
}

/** `views/<view>.ejs` alone, for an element that has its own `hx-target`. */
export function fragment<View extends keyof Fragments>(
  view: View,
  locals: Fragments[View],
  status = 200,
): PageReply {
  return { kind: 'fragment', view, locals, status };
}

export function json(body: object): PageReply {
  return { kind: 'json', body };
}

/** A file to save. Its type follows from the name's extension. */
export function download(filename: string, body: string | Uint8Array): PageReply {
  return { kind: 'download', filename, body };
}

/** Another page of Kith. */
export function redirect(path: string): PageReply {
  return { kind: 'redirect', path };
}

/** Sends Kith's frame to Canvas: by a form post when there are fields. */
export function leave(url: string, fields: Record<string, string> | null = null): PageReply {
  return { kind: 'leave', url, fields };
}

/** Leaves the page as it is. */
export function nothing(): PageReply {
  return { kind: 'nothing' };
}

/** A `UserError` with its own status and heading. Any other `UserError` is answered with 422. */
export class PageError extends UserError {
  readonly status: number;
  readonly title: string;

  constructor(status: number, title: string, message: string) {
    super(message);
    this.status = status;
    this.title = title;
  }
}

export function notFound(message = 'Kith has no such page.'): PageError {
  return new PageError(404, 'Not found', message);
}
