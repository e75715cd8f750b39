import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import type { Session } from '../../store/sessions.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';

/** What every handler is given, once the shell has checked the session and the role. */
export interface PageContext {
  config: Config;
  school: School;
  session: Session;
  now: Time;
  path: string;
  params: Record<string, string | undefined>;
  query: URLSearchParams;
  form: URLSearchParams;
}

/** The course always comes from the launch, never from the request. */
export interface CourseContext extends PageContext {
  course: StoredCourse;
  /** The only sections whose students the reader may see, or null for the whole course. */
  sectionLimit: Id[] | null;
}

export type StaffContext = CourseContext;
export type StudentContext = CourseContext;

type Locals = Record<string, unknown>;

export type PageReply =
  | { kind: 'page'; view: string; locals: Locals; status: number }
  | { kind: 'fragment'; view: string; locals: Locals; status: number }
  | { kind: 'download'; filename: string; body: string | Uint8Array }
  | { kind: 'redirect'; path: string }
  | { kind: 'leave'; url: string; fields: Record<string, string> | null }
  | { kind: 'nothing' };

interface RouteFor<Audience, Context> {
  /** Whatever changes something is a post, which read-only sessions are refused. */
  method: 'get' | 'post';
  /** In Express's syntax, such as `/students/:id`. */
  path: string;
  audience: Audience;
  /** Refuses staff who are limited to some sections. */
  wholeCourse?: boolean;
  /** Accepts a session that has ended. Only for a route that saves a draft and shows nothing. */
  outlivesSession?: boolean;
  handle: (context: Context) => PageReply | Promise<PageReply>;
}

export type Route =
  RouteFor<'staff' | 'student' | 'editor', CourseContext> | RouteFor<'admin', PageContext>;

/** `views/<view>.ejs` inside the layout. */
export function page(view: string, locals: { title: string } & Locals, status = 200): PageReply {
  return { kind: 'page', view, locals, status };
}

/** `views/<view>.ejs` alone, for an element that has its own `hx-target`. */
export function fragment(view: string, locals: Locals, status = 200): PageReply {
  return { kind: 'fragment', view, locals, status };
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
