import { greatest } from 'd3-array';
import type { Id, Topic } from '../../../course/record.ts';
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
import { AFFINITIES } from '../types.ts';
import type { Affinity } from '../types.ts';
import type { Offer } from './assignment.ts';
import { meetsNeed } from './needs.ts';
import type { StudentTraits, ThreadTraits } from './needs.ts';

export interface RankedCandidate {
  candidate: Candidate;
  traits: ThreadTraits;
  /** The probability of its being the student's next thread. */
  relevance: number;
}

export interface ThreadOffer extends Offer {
  threadId: Id;
  affinity: Affinity | undefined;
}

interface Recipient {
  index: number;
  traits: StudentTraits;
  due: Topic[];
  /** Handed to this student so that a need can be met. */
  reserved: Set<ForumThread>;
}

export function relevanceOf({ relevance }: RankedCandidate): number {
  return relevance;
}

/** The offers that the flow may choose from, the most relevant first. */
export function offersFor(student: Recipient, ranked: RankedCandidate[]): ThreadOffer[] {
  const timely = ranked.filter(({ traits }) => !traits.stale);
  const preferred = [
    student.traits.isolated ? invitationAmong(timely) : undefined,
    closestToGoal(timely),
  ].filter((each) => each !== undefined);
  const kept = new Set([
    ...topOf(timely, OFFERS_BY_RELEVANCE, relevanceOf),
    ...timely.filter(({ candidate }) => student.reserved.has(candidate.thread)),
    ...preferred,
  ]);
  return topOf([...kept], kept.size, relevanceOf).map((each) => {
    const { candidate, traits } = each;
    const isDue = student.due.includes(candidate.thread.topic);
    return {
      student: student.index,
      thread: candidate.thread.index,
      value: valueOf(each, student.traits) + (preferred.includes(each) ? PREFERRED_CARD_REWARD : 0),
      meetsStudentNeed: isDue,
      meetsThreadNeed: meetsNeed(traits, student.traits, isDue),
      threadId: candidate.thread.id,
      affinity: AFFINITIES.find((affinity) => candidate[affinity] >= LEAST_AFFINITY[affinity]),
    };
  });
}

/** Any card is worth 1 more than an empty place. */
function valueOf({ relevance, traits }: RankedCandidate, student: StudentTraits): number {
  const value = 1 + relevance * (student.active ? 1 : INACTIVE_RELEVANCE_WEIGHT);
  if (traits.needs !== 'answerer') return value;
  // A penalty on the unlikely, because a bonus would fill the likely ones' pages with these.
  const penalty = (student.active ? 1 - student.readiness : 2) * UNLIKELY_ANSWERER_PENALTY;
  const bonus = student.roleModel && !traits.hasRoleModel ? ROLE_MODEL_ANSWERER_BONUS : 0;
  return value - penalty + bonus;
}

/** The most relevant lively thread with a goal setter, or failing that with a role model, or any. */
function invitationAmong(ranked: RankedCandidate[]): RankedCandidate | undefined {
  return greatest(
    ranked.filter(({ traits }) => traits.lively),
    ({ traits, relevance }) =>
      Number(traits.hasGoalSetter) + Number(traits.hasRoleModel) + relevance,
  );
}

function closestToGoal(ranked: RankedCandidate[]): RankedCandidate | undefined {
  return greatest(
    ranked.filter(({ candidate }) => candidate.goal >= LEAST_AFFINITY.goal),
    ({ candidate }) => candidate.goal,
  );
}
