import { greatest, sort } from 'd3-array';
import { Router } from 'express';
import type { Id } from '../../../course/record.ts';
import { limitedSectionIds } from '../../world/access.ts';
import { idsWithRole } from '../../world/roster.ts';
import type { SimRole, SimCourse, User } from '../../world/types.ts';
import { firstCourse, userOf } from '../../world/world.ts';
import { parameter } from '../parameters.ts';
import { found } from '../rest/refusal.ts';
import type { SimSchool } from '../school.ts';
import { signIn } from '../session.ts';
import { renderBare } from './render.ts';
import { placementOf } from './visit.ts';

export const ROLE_NAMES: Record<SimRole, string> = {
  teacher: 'Teacher',
  ta: 'TA',
  designer: 'Designer',
  observer: 'Observer',
  student: 'Student',
  'test-student': 'Student View',
};

export function signInPath(userId: Id, more: { realUser?: Id; next?: string } = {}): string {
  return `/sign-in?${String(new URLSearchParams({ user: userId, ...more }))}`;
}

/** Only a path on this host, so that a link cannot lead elsewhere. */
export function localPath(path: string): string | null {
  return /^\/(?![/\\])/.test(path) ? path : null;
}

/** There are no passwords: whoever opens the simulator picks a person to be. */
export function signInRoutes(school: SimSchool): Router {
  const { world } = school;
  return Router()
    .get('/', async (req, res) => {
      const course = firstCourse(world);
      const next = localPath(parameter(req, 'next'));
      const toolPath = placementOf(school, 'course_navigation') ? '/external_tools/1' : '';
      const link = (userId: Id, realUser?: Id): string =>
        signInPath(userId, {
          ...(realUser && { realUser }),
          next: next ?? (userOf(world, userId).admin ? '' : `/courses/${course.id}${toolPath}`),
        });
      const locals = { title: 'Choose who to be', course, schoolName: world.name, link };
      await renderBare(res, 'sign-in', { ...locals, ...peopleOf(course) });
    })
    .get('/sign-in', (req, res) => {
      const user = found(world.users.get(parameter(req, 'user')));
      const realUserId = world.users.get(parameter(req, 'realUser'))?.id ?? null;
      signIn(school, res, { userId: user.id, realUserId });
      const home = user.admin ? '/accounts/1' : `/courses/${firstCourse(world).id}`;
      res.redirect(localPath(parameter(req, 'next')) ?? home);
    });
}

function peopleOf(course: SimCourse): object {
  const usersWith = (role: SimRole): User[] =>
    idsWithRole(course, role).map((id) => userOf(course.world, id));
  const [teacher] = usersWith('teacher');
  const students = sort(usersWith('student'), ({ name }) => name);
  const others = (['ta', 'designer', 'observer', 'test-student'] as const).flatMap((role) =>
    usersWith(role).map((user) => ({
      user,
      role: ROLE_NAMES[role] + (limitedSectionIds(course, user.id) ? ', one section only' : ''),
      realUser: role === 'test-student' ? teacher?.id : undefined,
    })),
  );
  const admin = [...course.world.users.values()].find((user) => user.admin === 'root');
  return { teacher, admin, students, others, student: latestPoster(course, students) };
}

function latestPoster(course: SimCourse, students: User[]): User | undefined {
  const byId = new Map<Id | null, User>(students.map((student) => [student.id, student]));
  const entries = [...course.topics.values()].flatMap((topic) => [...topic.entries.values()]);
  const latest = greatest(
    entries.filter(({ authorId }) => byId.has(authorId)),
    ({ createdAt }) => createdAt,
  );
  return latest ? byId.get(latest.authorId) : students[0];
}
