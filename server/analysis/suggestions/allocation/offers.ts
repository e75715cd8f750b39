import { greatest } from 'd3-array';
import type { Topic } from '../../../course/record.ts';
import { topOf } from '../../maths/top.ts';
import type { Candidate } from '../ranking/features.ts';
import type { ForumThread } from '../ranking/forum.ts';
import {
  INACTIVE_RELEVANCE_WEIGHT,
  LEAST_AFFINITY,
  OFFERS_BY_RELEVANCE,
  PREFERRED_CARD_REWARD,
  ROLE_MODEL_ANSWERER_BONUS,
  UNLIKELY_ANSWERER_PENALTY,
} from '../thresholds.ts';
import type { Offer } from './assignment.ts';
import { meetsNeed } from './needs.ts';
import type { StudentTraits, ThreadTraits } from './needs.ts';

export interface ThreadOffer extends Offer {
  candidate: Candidate;
}

interface Recipient {
  index: number;
  traits: StudentTraits;
  due: Topic[];
  /** Handed to this student so that a need can be met. */
  reserved: Set<ForumThread>;
}

/** The offers that the flow may choose from, the most relevant first. */
export function offersFor(
  student: Recipient,
  candidates: Candidate[],
  threads: ThreadTraits[],
): ThreadOffer[] {
  const timely = candidates.filter(({ thread }) => !threads[thread.index]!.stale);
  const preferred = [
    student.traits.isolated ? invitationAmong(timely, threads) : undefined,
    closestToGoal(timely),
  ].filter((each) => each !== undefined);
  const kept = new Set([
    ...mostRelevant(timely, OFFERS_BY_RELEVANCE),
    ...timely.filter(({ thread }) => student.reserved.has(thread)),
    ...preferred,
  ]);
  return mostRelevant([...kept], kept.size).map((candidate) => {
    const { index, topic } = candidate.thread;
    const isDue = student.due.includes(topic);
    const reward = preferred.includes(candidate) ? PREFERRED_CARD_REWARD : 0;
    return {
      student: student.index,
      thread: index,
      value: valueOf(candidate, threads[index]!, student.traits) + reward,
      meetsStudentNeed: isDue,
      meetsThreadNeed: meetsNeed(threads[index]!, student.traits, isDue),
      candidate,
    };
  });
}

export function mostRelevant(candidates: Candidate[], count: number): Candidate[] {
  return topOf(candidates, count, ({ relevance }) => relevance);
}

/** Any card is worth 1 more than an empty place. */
function valueOf({ relevance }: Candidate, traits: ThreadTraits, student: StudentTraits): number {
  const value = 1 + relevance * (student.active ? 1 : INACTIVE_RELEVANCE_WEIGHT);
  if (traits.needs !== 'answerer') return value;
  // A penalty on the unlikely, because a bonus would fill the likely ones' pages with these.
  const penalty = (student.active ? 1 - student.readiness : 2) * UNLIKELY_ANSWERER_PENALTY;
  const bonus = student.roleModel && !traits.hasRoleModel ? ROLE_MODEL_ANSWERER_BONUS : 0;
  return value - penalty + bonus;
}

/** The most relevant lively thread with a goal setter, or failing that with a role model, or any. */
function invitationAmong(candidates: Candidate[], threads: ThreadTraits[]): Candidate | undefined {
  return greatest(
    candidates.filter(({ thread }) => threads[thread.index]!.lively),
    ({ thread, relevance }) => {
      const { hasGoalSetter, hasRoleModel } = threads[thread.index]!;
      return Number(hasGoalSetter) + Number(hasRoleModel) + relevance;
    },
  );
}

function closestToGoal(candidates: Candidate[]): Candidate | undefined {
  return greatest(
    candidates.filter(({ goal }) => goal >= LEAST_AFFINITY.goal),
    ({ goal }) => goal,
  );
}
