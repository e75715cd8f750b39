import type { Id } from '../../../course/record.ts';
import { activeEnrolments } from '../../world/roster.ts';
import type { SimRole, SimCourse, User, World } from '../../world/types.ts';

const LIS = 'http://purl.imsglobal.org/vocab/lis/v2/';

const MEMBERSHIP: Record<SimRole, string[]> = {
  teacher: [`${LIS}membership#Instructor`],
  ta: [`${LIS}membership#Instructor`, `${LIS}membership/Instructor#TeachingAssistant`],
  student: [`${LIS}membership#Learner`],
  designer: [`${LIS}membership#ContentDeveloper`],
  observer: [`${LIS}membership#Mentor`],
  'test-student': [
    `${LIS}membership#Learner`,
    'http://purl.imsglobal.org/vocab/lti/system/person#TestUser',
  ],
};

const INSTITUTION: Partial<Record<SimRole, string>> = {
  teacher: `${LIS}institution/person#Instructor`,
  ta: `${LIS}institution/person#Instructor`,
  student: `${LIS}institution/person#Student`,
};

export function membershipRoles(course: SimCourse, userId: Id): string[] {
  return [...new Set(activeEnrolments(course, userId).flatMap(({ role }) => MEMBERSHIP[role]))];
}

/** Roles in this course, joined with those held anywhere in the school. */
export function rolesClaim(world: World, course: SimCourse | null, user: User): string[] {
  const anywhere = world.courses
    .flatMap((each) => activeEnrolments(each, user.id))
    .flatMap(({ role }) => INSTITUTION[role] ?? []);
  const roles = new Set([
    ...(course ? membershipRoles(course, user.id) : []),
    ...anywhere,
    ...(user.admin ? [`${LIS}institution/person#Administrator`] : []),
    `${LIS}system/person#User`,
  ]);
  return [...roles].sort();
}
