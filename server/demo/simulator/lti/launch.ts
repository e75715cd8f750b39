import type { Id } from '../../../course/record.ts';
import type { Page, SimCourse, User } from '../../world/types.ts';
import { firstCourse, required, userOf } from '../../world/world.ts';
import type { SimSchool } from '../school.ts';
import type { SimPlacement, Tool } from './tool.ts';

export interface LaunchOptions {
  userId: Id;
  /** The first course unless given. Account navigation has none. */
  courseId?: Id;
  /** `course_navigation` unless given. */
  placement?: string;
  /** Who is behind "Act as user". */
  realUserId?: Id | null;
  /** Whose context card it is. */
  studentId?: Id;
  /** The page that a deep link is for. */
  pageId?: Id;
  /** Launches a link that deep linking placed. */
  embed?: Page['embeds'][number];
  /** Canvas's phone apps offer no platform storage. */
  phoneApp?: boolean;
  /** These replace the id_token's claims, and undefined removes one. */
  claims?: Record<string, unknown>;
  /** These replace single custom values. */
  custom?: Record<string, unknown>;
  wrongSignature?: boolean;
}

export interface SimLaunch extends Omit<LaunchOptions, 'placement'> {
  tool: Tool;
  user: User;
  course: SimCourse | null;
  /** An embedded link's has no name. */
  placement: Omit<SimPlacement, 'name' | 'visibility'> & { name?: string };
}

export function resolveLaunch({ world, tool }: SimSchool, options: LaunchOptions): SimLaunch {
  const { courseId, embed, placement: name = 'course_navigation' } = options;
  const installed = required(tool, 'tool installed');
  const placement = embed
    ? {
        label: embed.title,
        messageType: 'LtiResourceLinkRequest',
        targetLinkUri: embed.url,
        custom: embed.custom,
      }
    : installed.placements.find((each) => each.name === name);
  const course = courseId ? world.courses.find(({ id }) => id === courseId) : firstCourse(world);
  return {
    ...options,
    tool: installed,
    user: userOf(world, options.userId),
    course: name === 'account_navigation' ? null : required(course, 'such course'),
    placement: required(placement, `${name} placement for this tool`),
  };
}
