import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { findCourse } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import type { Session } from '../../store/sessions.ts';
import type { Config } from '../../system/config.ts';

/** Whom a request comes from. The course always comes from the launch, never from the request. */
export interface Visitor {
  school: School;
  session: Session;
  /** Null for an admin. */
  stored: StoredCourse | null;
}

declare module 'express-serve-static-core' {
  interface Locals {
    /** On the app. */
    config: Config;
    /** On a response, once a guard or a launch has established who is asking. */
    visitor?: Visitor;
    /** On the response that starts a session: its token, and the address that the page stands for. */
    entry?: { token: string; url: string; path: string };
  }
}

/** What a handler is given. `query` and `form` are read with `parse`. */
export interface PageContext extends Visitor {
  config: Config;
  now: Time;
  path: string;
  params: Record<string, string | undefined>;
  query: unknown;
  form: unknown;
}

export interface CourseContext extends PageContext {
  stored: StoredCourse;
  /** The only sections whose students the reader may see, or null for the whole course. */
  sectionLimit: Id[] | null;
}

/** Null unless the session's school and course both still exist. */
export async function visitorFor(session: Session): Promise<Visitor | null> {
  const { schoolId, courseKey } = session;
  const [school, stored] = await Promise.all([
    findSchool(schoolId),
    courseKey === null ? null : findCourse(courseKey),
  ]);
  return school && (stored || courseKey === null) ? { school, session, stored } : null;
}
