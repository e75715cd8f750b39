import { greatest } from 'd3-array';
import type { Topic } from '../../../course/record.ts';
import type { Time } from '../../../course/time.ts';
import { topOf } from '../../maths/top.ts';
import type { Candidate, WordedThread } from '../ranking/features.ts';
import type { ForumThread } from '../ranking/forum.ts';
import { matchesGoal, termsInCommon } from '../ranking/matches.ts';
import type { StudentRankingFeatures } from '../ranking/student-features.ts';
import {
  INACTIVE_RELEVANCE_WEIGHT,
  OFFERS_BY_APPEAL,
  OVERLOOKED_BONUS,
  PREFERRED_CARD_REWARD,
  ROLE_MODEL_ANSWERER_BONUS,
  TIE_PENALTY,
  UNLIKELY_ANSWERER_PENALTY,
} from '../thresholds.ts';
import type { Offer } from './assignment.ts';
import { isAllowed, meetsNeed, needsAnswer } from './needs.ts';
import type { StudentTraits, ThreadTraits } from './needs.ts';

export interface ThreadOffer extends Offer {
  candidate: WordedThread;
  isCloseToGoal: boolean;
  /** What it shares with the student's own posts. */
  terms: number[];
}

interface Recipient {
  index: number;
  traits: StudentTraits;
  features: StudentRankingFeatures;
  due: Topic[];
  /** Handed to this student so that a need can be met. */
  reserved: Set<ForumThread>;
}

type Appeal = (candidate: Candidate) => number;

/** The offers that the flow may choose from, in the order of a page. */
export function offersFor(
  student: Recipient,
  candidates: Candidate[],
  threads: ThreadTraits[],
  now: Time,
): ThreadOffer[] {
  const { traits, features, due } = student;
  const allowed = candidates.filter(({ thread }) => isAllowed(thread, threads, traits));
  const appealOf = appealTo(student, threads);
  const closeToGoal = allowed.filter((candidate) => matchesGoal(candidate, features, now));
  const preferred = [
    traits.isolated ? invitationAmong(allowed, threads, appealOf) : undefined,
    greatest(closeToGoal, (candidate) => candidate.goal + appealOf(candidate)),
  ].filter((each) => each !== undefined);
  const kept = new Set([
    ...topOf(allowed, OFFERS_BY_APPEAL[due.length > 0 ? 'promptDue' : 'usual'], appealOf),
    ...allowed.filter(({ thread }) => student.reserved.has(thread)),
    ...preferred,
  ]);
  // Where posting is voluntary, the likeliest thread leads the page, whoever opened it.
  const rankOf: Appeal = due.length > 0 ? appealOf : ({ relevance }) => relevance;
  return topOf([...kept], kept.size, rankOf).map((candidate) => {
    const { index, topic } = candidate.thread;
    const isDue = due.includes(topic);
    const reward = preferred.includes(candidate) ? PREFERRED_CARD_REWARD : 0;
    return {
      student: student.index,
      thread: index,
      // Any card is worth 1 more than an empty place.
      value: 1 + appealOf(candidate) + fitAsAnswerer(threads[index]!, traits) + reward,
      meetsStudentNeed: isDue,
      meetsThreadNeed: meetsNeed(threads[index]!, traits, isDue),
      // Without its figures, since the whole class's offers are in memory together.
      candidate: { thread: candidate.thread, wording: candidate.wording },
      isCloseToGoal: closeToGoal.includes(candidate),
      terms: termsInCommon(candidate, features),
    };
  });
}

/** Relevance, less for a classmate whom they have met, and more for one who is overlooked. */
function appealTo({ traits, features }: Recipient, threads: ThreadTraits[]): Appeal {
  const weight = traits.active ? 1 : INACTIVE_RELEVANCE_WEIGHT;
  const ties = features.ties.values;
  return ({ relevance, thread: { index, opener, topic } }) =>
    weight * relevance +
    OVERLOOKED_BONUS * threads[index]!.overlooked -
    (opener && ties[opener.index] ? TIE_PENALTY[topic.kind] : 0);
}

function fitAsAnswerer(traits: ThreadTraits, student: StudentTraits): number {
  if (!needsAnswer(traits)) return 0;
  // A penalty on the unlikely, because a bonus would fill the likely ones' pages with these.
  const penalty = (student.active ? 1 - student.readiness : 2) * UNLIKELY_ANSWERER_PENALTY;
  const bonus = student.roleModel && !traits.hasRoleModel ? ROLE_MODEL_ANSWERER_BONUS : 0;
  return bonus - penalty;
}

/** The most appealing lively thread with a goal setter, or failing that with a role model, or any. */
function invitationAmong(
  candidates: Candidate[],
  threads: ThreadTraits[],
  appealOf: Appeal,
): Candidate | undefined {
  return greatest(
    candidates.filter(({ thread }) => threads[thread.index]!.lively),
    (candidate) => {
      const { hasGoalSetter, hasRoleModel } = threads[candidate.thread.index]!;
      return Number(hasGoalSetter) + Number(hasRoleModel) + appealOf(candidate);
    },
  );
}
