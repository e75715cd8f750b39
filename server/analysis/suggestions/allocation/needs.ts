// What a thread or a student needs, and what meeting it is worth beside relevance. A card's
// relevance is its chance of being the student's next thread, so it is under 1 and usually near 0.03.
import { sum } from 'd3-array';
import { isStudent, studentsOf } from '../../../course/people.ts';
import type { Id } from '../../../course/record.ts';
import { awaitsClassmate } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import { WEEK } from '../../../course/time.ts';
import type { Attention } from '../../flags/types.ts';
import type { Goals } from '../../goals/types.ts';
import { isIsolated, wellConnectedIds } from '../../groups/connection.ts';
import { isPresent } from '../cards/eligibility.ts';
import type { OfferContext } from '../cards/eligibility.ts';
import { isJoin } from '../ranking/forum.ts';
import type { ForumReplay, ForumStudent } from '../ranking/forum.ts';

/** Three of a student's cards come from the prompt now due, whatever else is waiting. */
export const DUE_PROMPT_NEEDS = [300, 200, 100];
/** Every waiting post gets one answerer before any gets two. */
const WAITING_NEEDS = [30, 10];
const LONG_WAITING_NEEDS = [0.1];
const FOR_A_FLAGGED_AUTHOR = 8;
const FOR_THE_DUE_PROMPT = 5;
const ROLE_MODEL_NEEDS = [0.2];

const ACTIVE = 2 * WEEK;
const LONGEST_WAIT = 3 * WEEK;
const LIVELY_CROWD = 2;

export interface Standing {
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

export function standingsOf(
  forum: ForumReplay,
  goals: Goals,
  attention: Attention,
): Map<Id, Standing> {
  const { course, now } = forum;
  const members = studentsOf(course).flatMap(({ id }) => forum.members.get(id) ?? []);
  const standingOf = ({ id, posts, visits }: ForumStudent): Standing => {
    const concern = attention.students.get(id)!;
    const goalSetter = goals.get(id)?.goalClass === 'setter';
    const joins = sum(visits.filter(isJoin), ({ at }) => Math.exp((at - now) / WEEK));
    const silence = now - (posts.at(-1)?.createdAt ?? -Infinity);
    return {
      active: silence <= ACTIVE,
      readiness: (Number(silence <= WEEK) + joins / (joins + 1)) / 2,
      goalSetter,
      roleModel: goalSetter || wellConnectedIds(course).has(id),
      flagged: concern.flags.length > 0,
      isolated: isIsolated(concern),
    };
  };
  return new Map(members.map((member) => [member.id, standingOf(member)]));
}

export interface Condition {
  /** Who would meet `needs`. */
  wants: 'answerer' | 'role model' | null;
  needs: number[];
  hasGoalSetter: boolean;
  hasRoleModel: boolean;
  /** Several classmates are in it, and someone wrote in the last week. */
  lively: boolean;
  /** No classmate answered, and weeks have passed: an answer would come too late. */
  stale: boolean;
}

export function conditionOf(
  given: OfferContext,
  standings: Map<Id, Standing>,
  thread: Thread,
  inDuePrompt: boolean,
): Condition {
  const { course, now } = given;
  const { opening, posts } = thread;
  const there = [...new Set(posts.map(({ authorId }) => authorId))]
    .filter((id) => isPresent(given, id) && isStudent(course, id))
    .map((id) => standings.get(id)!);
  const quietFor = now - posts.at(-1)!.createdAt;
  const recent = quietFor <= WEEK;
  const unanswered = awaitsClassmate(course, thread);
  const company = {
    hasGoalSetter: there.some(({ goalSetter }) => goalSetter),
    hasRoleModel: there.some(({ roleModel }) => roleModel),
    lively: recent && there.length >= LIVELY_CROWD,
    stale: unanswered && quietFor > LONGEST_WAIT && !inDuePrompt,
  };

  const author = standings.get(opening.authorId ?? '');
  if (author && unanswered) {
    const waited = now - opening.createdAt;
    if (waited <= WEEK || inDuePrompt) {
      const extra =
        Number(author.flagged) * FOR_A_FLAGGED_AUTHOR + Number(inDuePrompt) * FOR_THE_DUE_PROMPT;
      return { ...company, wants: 'answerer', needs: WAITING_NEEDS.map((need) => need + extra) };
    }
    if (waited <= LONGEST_WAIT && author.flagged) {
      return { ...company, wants: 'answerer', needs: LONG_WAITING_NEEDS };
    }
  }
  return recent && there.length > 0 && !company.hasRoleModel
    ? { ...company, wants: 'role model', needs: ROLE_MODEL_NEEDS }
    : { ...company, wants: null, needs: [] };
}
