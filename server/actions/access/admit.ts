import type { Launch } from '../../lti/claims.ts';
import { LaunchError } from '../../lti/launch-error.ts';
import { accessFor, launchLimitOf } from '../../lti/roles.ts';
import { audit } from '../../store/audit.ts';
import { correctCanvasId, noteLaunch } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import type { Session } from '../../store/sessions.ts';
import { isRefreshAsked, requestWork } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { noteArrival } from './arrivals.ts';
import { confirmIdentity } from './identity.ts';
import { sectionLimitFor } from './section-limit.ts';

async function enterCourse(
  school: School,
  launch: Launch,
  staffId: string | null,
): Promise<StoredCourse> {
  if (!launch.courseId) throw new LaunchError('fields');
  const stored = await noteLaunch({
    schoolId: school.id,
    contextId: launch.context.id,
    canvasId: launch.courseId,
    name: launch.context.title,
    staffId,
  });
  if (stored.canvasId === launch.courseId) return stored;
  // Connecting confirms the id. Until then, it may be the first launch's that was edited.
  const isConfirmed = stored.connection !== null || stored.generation !== null;
  if (isConfirmed || launch.returnCourseId !== launch.courseId) throw new LaunchError('fields');
  await correctCanvasId(stored.key, launch.courseId);
  return { ...stored, canvasId: launch.courseId };
}

/**
 * A launch refreshes the busy topics, and the roster too for staff who are not yet on it. Gives the
 * course with that request on it, so that the first page expects news.
 */
async function refreshFor(stored: StoredCourse, session: Session): Promise<StoredCourse> {
  if (!stored.connection || stored.connection.dead) return stored;
  const mayBeMissing = session.audience === 'staff' && stored.generation !== null;
  const seesNobody = mayBeMissing && (await sectionLimitFor(stored, session))?.length === 0;
  const work = seesNobody ? 'routine' : 'active';
  // When a class launches at once, all but the first find it asked for.
  if (work === 'active' && isRefreshAsked(stored, Date.now())) return stored;
  return (await requestWork(stored.key, work)) ?? stored;
}

/** Turns a verified launch into what its person may do. */
export async function admit(
  config: Config,
  school: School,
  launch: Launch,
): Promise<{ session: Session; stored: StoredCourse | null }> {
  const { role, audience } = accessFor(school, launch);
  const { subject, legacyId, name, timeZone, highContrast, locale, deepLink } = launch;
  const isStaff = audience === 'staff';
  // Student View is a masquerade too, but of nobody's account, whatever its custom fields say.
  const { userId, realUserId } =
    role === 'test-student' ? { userId: subject, realUserId: null } : launch;

  const staffId = isStaff && !realUserId ? userId : null;
  const stored = audience === 'admin' ? null : await enterCourse(school, launch, staffId);
  if (stored && role === 'student') noteArrival(stored.key);
  // No other page shows or keeps anything by the user's id.
  const isPersonal = isStaff || role === 'student';
  const unconfirmed = !!stored && isPersonal && !(await confirmIdentity(config, stored, launch));
  if (unconfirmed && !isStaff)
    throw new LaunchError(stored.connection ? 'unconfirmed' : 'unconnected');
  if (realUserId) {
    await audit({
      schoolId: school.id,
      action: 'act-as-user',
      actorId: realUserId,
      subjectId: userId,
      courseId: stored?.canvasId,
    });
  }

  const session: Session = {
    schoolId: school.id,
    courseKey: stored?.key ?? null,
    canvasOrigin: launch.canvasOrigin ?? school.canvasUrl,
    userId,
    subject,
    legacyId,
    unconfirmed,
    name,
    audience,
    role,
    sectionLimit: isStaff ? launchLimitOf(launch, stored?.connection?.userId === userId) : null,
    timeZone,
    highContrast,
    locale,
    readOnly: realUserId !== null || role === 'test-student',
    realUserId,
    deepLink,
  };
  return { session, stored: stored && (await refreshFor(stored, session)) };
}
