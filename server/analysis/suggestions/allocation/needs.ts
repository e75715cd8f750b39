// What a thread or a student needs, which the allocation weighs beside relevance.
import { sum } from 'd3-array';
import { isWaiting } from '../../../course/answers.ts';
import { studentsOf } from '../../../course/people.ts';
import { threadsOf } from '../../../course/threads.ts';
import { WEEK } from '../../../course/time.ts';
import type { Attention } from '../../flags/types.ts';
import type { Goals } from '../../goals/types.ts';
import { isIsolated, wellConnectedIds } from '../../groups/connection.ts';
import { isOfferable } from '../cards/eligibility.ts';
import type { OfferContext } from '../cards/eligibility.ts';
import { isJoin } from '../ranking/forum.ts';
import type { ForumReplay, ForumStudent, ForumThread } from '../ranking/forum.ts';
import {
  ACTIVE_PERIOD,
  FEWEST_IN_LIVELY_THREAD,
  LONG_WAITING_REWARDS,
  LONGEST_WAIT,
  ROLE_MODEL_REWARDS,
  WAITING_BONUS,
  WAITING_REWARDS,
} from '../thresholds.ts';

export interface StudentTraits {
  /** They posted in the last two weeks. */
  active: boolean;
  /** From 0 to 1, by whether they posted in the last week, and how much they have lately answered. */
  readiness: number;
  goalSetter: boolean;
  /** A goal setter or a well-connected student. */
  roleModel: boolean;
  flagged: boolean;
  isolated: boolean;
}

/** For each student who is enrolled and has not opted out. */
export function studentTraitsOf(
  forum: ForumReplay,
  goals: Goals,
  attention: Attention,
): Map<ForumStudent, StudentTraits> {
  const { course, now } = forum;
  const students = studentsOf(course).flatMap(({ id }) => forum.students.get(id) ?? []);
  const traitsOf = ({ id, posts, participations }: ForumStudent): StudentTraits => {
    const own = attention.students.get(id)!;
    const goalSetter = goals.get(id)?.goalClass === 'setter';
    const joins = sum(participations.filter(isJoin), ({ at }) => Math.exp((at - now) / WEEK));
    const silence = now - (posts.at(-1)?.createdAt ?? -Infinity);
    return {
      active: silence <= ACTIVE_PERIOD,
      readiness: (Number(silence <= WEEK) + joins / (joins + 1)) / 2,
      goalSetter,
      roleModel: goalSetter || wellConnectedIds(course).has(id),
      flagged: own.flags.length > 0,
      isolated: isIsolated(own),
    };
  };
  return new Map(students.map((student) => [student, traitsOf(student)]));
}

export interface ThreadTraits {
  offerable: boolean;
  needs: 'answerer' | 'role model' | null;
  /** For the first, second, ... student who would meet the need. */
  rewards: number[];
  hasGoalSetter: boolean;
  hasRoleModel: boolean;
  /** Several classmates are in it, and someone wrote in the last week. */
  lively: boolean;
  /** It has been waiting for weeks: an answer would come too late. */
  stale: boolean;
}

export function threadTraitsOf(
  context: OfferContext,
  students: Map<ForumStudent, StudentTraits>,
  { id, opening, opener, lastAt, participations }: ForumThread,
  inDuePrompt: boolean,
): ThreadTraits {
  const { course, now } = context;
  const thread = threadsOf(course).get(id)!;
  const present = participations
    .map(({ student }) => students.get(student))
    .filter((each) => each !== undefined);
  const recent = now - lastAt <= WEEK;
  const waiting = isWaiting(course, thread, now);
  const hasRoleModel = present.some(({ roleModel }) => roleModel);
  const needing = (needs: ThreadTraits['needs'], rewards: number[]): ThreadTraits => ({
    offerable: isOfferable(context, thread),
    needs,
    rewards,
    hasGoalSetter: present.some(({ goalSetter }) => goalSetter),
    hasRoleModel,
    lively: recent && present.length >= FEWEST_IN_LIVELY_THREAD,
    stale: waiting && now - lastAt > LONGEST_WAIT && !inDuePrompt,
  });

  const author = opener && students.get(opener);
  if (author && waiting) {
    const waited = now - opening.createdAt;
    if (waited <= WEEK || inDuePrompt) {
      const bonus =
        Number(author.flagged) * WAITING_BONUS.flaggedAuthor +
        Number(inDuePrompt) * WAITING_BONUS.duePrompt;
      return needing(
        'answerer',
        WAITING_REWARDS.map((reward) => reward + bonus),
      );
    }
    if (waited <= LONGEST_WAIT && author.flagged) return needing('answerer', LONG_WAITING_REWARDS);
  }
  return recent && present.length > 0 && !hasRoleModel
    ? needing('role model', ROLE_MODEL_REWARDS)
    : needing(null, []);
}

export function meetsNeed(
  { needs }: ThreadTraits,
  student: StudentTraits,
  isDue: boolean,
): boolean {
  if (needs === 'answerer') return student.active || isDue;
  return needs === 'role model' && student.active && student.roleModel;
}
