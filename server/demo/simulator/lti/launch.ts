import type { Id } from '../../../course/record.ts';
import type { Page, SimCourse, User } from '../../world/types.ts';
import { firstCourse, required, userOf } from '../../world/world.ts';
import type { SimSchool } from '../school.ts';
import { deploymentIn } from './installs.ts';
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
  /** Replaces the placement's `target_link_uri`, as in a launch by address. */
  url?: string;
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
  deploymentId: string;
  user: User;
  course: SimCourse | null;
  /** An embedded link's has no name. */
  placement: Omit<SimPlacement, 'name' | 'visibility'> & { name?: string };
}

export function resolveLaunch(school: SimSchool, options: LaunchOptions): SimLaunch {
  const { world, tool } = school;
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
  const context = name === 'account_navigation' ? null : required(course, 'such course');
  const { targetLinkUri, ...rest } = required(placement, `${name} placement for this tool`);
  return {
    ...options,
    tool: installed,
    deploymentId: required(deploymentIn(school, context?.id ?? null), 'install here'),
    user: userOf(world, options.userId),
    course: context,
    placement: { ...rest, targetLinkUri: options.url ?? targetLinkUri },
  };
}
