// What a thread or a student needs, which the allocation weighs beside relevance.
import { sum } from 'd3-array';
import { isWaiting } from '../../../course/answers.ts';
import { exchangesByStudent } from '../../../course/exchanges.ts';
import { studentsOf } from '../../../course/people.ts';
import { threadsOf } from '../../../course/threads.ts';
import { WEEK } from '../../../course/time.ts';
import type { Attention, FlagKind } from '../../flags/types.ts';
import type { Goals } from '../../goals/types.ts';
import { isIsolated, onlyPartnerOf, wellConnectedIds } from '../../groups/connection.ts';
import { isOfferable } from '../cards/eligibility.ts';
import type { OfferContext } from '../cards/eligibility.ts';
import { isJoin, joinCountOf } from '../ranking/forum.ts';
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
  /** No classmate has ever answered them. */
  neverAnswered: boolean;
  /** They are flagged because nobody answers them. */
  longUnanswered: boolean;
  /** The one classmate with whom they have had all their exchanges, or all their recent ones. */
  onlyPartner: ForumStudent | undefined;
}

/** For each student who is enrolled and has not opted out. */
export function studentTraitsOf(
  forum: ForumReplay,
  goals: Goals,
  attention: Pick<Attention, 'students'>,
): Map<ForumStudent, StudentTraits> {
  const { course, now } = forum;
  const students = studentsOf(course).flatMap(({ id }) => forum.students.get(id) ?? []);
  const traitsOf = ({ id, posts, participations }: ForumStudent): StudentTraits => {
    const own = attention.students.get(id)!;
    const goalSetter = goals.get(id)?.goalClass === 'setter';
    const joins = sum(participations.filter(isJoin), ({ at }) => Math.exp((at - now) / WEEK));
    const silence = now - (posts.at(-1)?.createdAt ?? -Infinity);
    const exchanges = exchangesByStudent(course).get(id)!;
    const hasFlag = (kind: FlagKind): boolean => own.flags.some((flag) => flag.kind === kind);
    return {
      active: silence <= ACTIVE_PERIOD,
      readiness: (Number(silence <= WEEK) + joins / (joins + 1)) / 2,
      goalSetter,
      roleModel: goalSetter || wellConnectedIds(course).has(id),
      flagged: own.flags.length > 0,
      isolated: isIsolated(own),
      neverAnswered: exchanges.every(({ toId }) => toId !== id),
      longUnanswered: hasFlag('unanswered'),
      onlyPartner: forum.students.get(onlyPartnerOf(course, id, own) ?? ''),
    };
  };
  return new Map(students.map((student) => [student, traitsOf(student)]));
}

export interface ThreadTraits {
  offerable: boolean;
  /** 'attention' is as many answerers as any thread gets. */
  needs: 'attention' | 'answerer' | 'role model' | null;
  /** For the first, second, ... student who would meet the need. */
  rewards: number[];
  hasGoalSetter: boolean;
  hasRoleModel: boolean;
  /** Several classmates are in it, and someone wrote in the last week. */
  lively: boolean;
  /** It has been waiting for weeks: an answer would come too late. */
  stale: boolean;
  /** From 0 to 1, for a recent answer to a prompt: how few classmates it and its author have drawn. */
  overlooked: number;
}

export function threadTraitsOf(
  context: OfferContext,
  students: Map<ForumStudent, StudentTraits>,
  played: ForumThread,
  inDuePrompt: boolean,
): ThreadTraits {
  const { course, now } = context;
  const { id, topic, opening, opener, lastAt, participations } = played;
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
    overlooked:
      opener && topic.kind === 'prompt' && now - lastAt <= ACTIVE_PERIOD
        ? 1 / (1 + joinCountOf(played) + opener.joinsReceived / opener.threadsOpened)
        : 0,
  });

  const author = opener && students.get(opener);
  if (author && waiting) {
    const waited = now - opening.createdAt;
    if (waited <= WEEK || inDuePrompt) {
      // Where posting is voluntary most newcomers are never answered, so there it takes the flag.
      const isNeglected =
        (author.longUnanswered || (author.neverAnswered && topic.kind === 'prompt')) &&
        (inDuePrompt || opener.participations.findLast((each) => !isJoin(each))?.thread === played);
      const bonus =
        Number(author.flagged || isNeglected) * WAITING_BONUS.flaggedAuthor +
        Number(inDuePrompt) * WAITING_BONUS.duePrompt;
      return needing(
        isNeglected ? 'attention' : 'answerer',
        WAITING_REWARDS.map((reward) => reward + bonus),
      );
    }
    if (waited <= LONGEST_WAIT && author.flagged) return needing('answerer', LONG_WAITING_REWARDS);
  }
  return recent && present.length > 0 && !hasRoleModel
    ? needing('role model', ROLE_MODEL_REWARDS)
    : needing(null, []);
}

/** Whether a thread that the student could join may be on their card. */
export function isAllowed(
  { index, opener }: ForumThread,
  threads: ThreadTraits[],
  { onlyPartner }: StudentTraits,
): boolean {
  return !threads[index]!.stale && opener !== onlyPartner;
}

export function needsAnswer({ needs }: ThreadTraits): boolean {
  return needs === 'attention' || needs === 'answerer';
}

export function meetsNeed(thread: ThreadTraits, student: StudentTraits, isDue: boolean): boolean {
  if (needsAnswer(thread)) return student.active || isDue;
  return thread.needs === 'role model' && student.active && student.roleModel;
}
