import type { Request, RequestHandler, Response } from 'express';
import { DateTime } from 'luxon';
import type { Id } from '../../../course/record.ts';
import type { Time } from '../../../course/time.ts';
import { isMember, isStaff } from '../../world/access.ts';
import type { SimCourse, User } from '../../world/types.ts';
import { userOf } from '../../world/world.ts';
import { deploymentIn } from '../lti/installs.ts';
import type { Oidc } from '../lti/oidc.ts';
import type { Registrar } from '../lti/registration.ts';
import type { SimPlacement } from '../lti/tool.ts';
import { SimRefusal } from '../rest/refusal.ts';
import type { SimSchool } from '../school.ts';
import { signedIn } from '../session.ts';
import { renderView } from './render.ts';

export type Site = SimSchool & Oidc & Pick<Registrar, 'beginRegistration'>;

/** One request for a page, by someone who is signed in. */
export interface SimVisit {
  site: Site;
  req: Request;
  res: Response;
  user: User;
  realUserId: Id | null;
}

/** A view to show inside Canvas's menus. `tab` names the menu item to mark. */
export interface Screen {
  view: string;
  /** Leaves Canvas's menus out. */
  isBare?: boolean;
  title: string;
  course?: SimCourse;
  tab?: string;
  locals?: object;
}

/** A handler returns a screen, or the path to redirect to. */
export type SimPages = Record<string, (visit: SimVisit) => Screen | string>;

/** Its message is shown in place of the page. */
export class Denial extends Error {}

export function present<T>(item: T | null | undefined, what: string): T {
  if (item === undefined || item === null) throw new Denial(`There is no such ${what}.`);
  return item;
}

export function courseOf({ site, req, user }: SimVisit): SimCourse {
  const course = site.world.courses.find(({ id }) => id === req.params.courseId);
  if (course && isMember(course, user.id)) return course;
  throw new Denial('You are not in this course.');
}

export function staffCourseOf(visit: SimVisit): SimCourse {
  const course = courseOf(visit);
  if (!isStaff(course, visit.user.id)) throw new Denial('Only staff can do this.');
  return course;
}

export function placementOf(
  school: SimSchool,
  name: string,
  course?: SimCourse,
): SimPlacement | undefined {
  const { tool } = school;
  const isHere = tool?.on && deploymentIn(school, course?.id ?? null) !== null;
  return isHere ? tool.placements.find((placement) => placement.name === name) : undefined;
}

export function servePage(site: Site, handle: SimPages[string]): RequestHandler {
  return async (req, res) => {
    const who = signedIn(site, req);
    if (!who) {
      res.redirect(`/?next=${encodeURIComponent(req.originalUrl)}`);
      return;
    }
    res.set('Cache-Control', 'no-store');
    const user = userOf(site.world, who.userId);
    const visit = { site, req, res, user, realUserId: who.realUserId };
    try {
      const screen = handle(visit);
      if (typeof screen === 'string') res.redirect(303, screen);
      else await show(visit, screen);
    } catch (error) {
      if (!(error instanceof Denial || error instanceof SimRefusal)) throw error;
      res.status(403);
      await show(visit, { view: 'denied', title: 'Not available', locals: { why: error.message } });
    }
  };
}

async function show(visit: SimVisit, screen: Screen): Promise<void> {
  const { view, title, course, tab, locals, isBare } = screen;
  const { site, req, res, user, realUserId } = visit;
  const shared = {
    title,
    user,
    realUserId,
    course,
    tab,
    path: req.originalUrl,
    schoolName: site.world.name,
    staff: !!course && isStaff(course, user.id),
    nameOf: (id: Id | null) => (id === null ? 'Anonymous' : userOf(site.world, id).name),
    when: (at: Time) => DateTime.fromMillis(at, { zone: user.timeZone }).toFormat("MMM d 'at' t"),
    toolLabel: (name: string) => placementOf(site, name, course)?.label,
  };
  const { launchesAtOnce } = site.behaviour;
  const content = await renderView(view, { ...shared, ...locals });
  const body = isBare ? content : await renderView('frame', { ...shared, content });
  res.send(
    await renderView('document', { title, body, highContrast: user.highContrast, launchesAtOnce }),
  );
}
