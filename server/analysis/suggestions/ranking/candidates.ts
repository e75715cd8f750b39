import { WEEK } from '../../../course/time.ts';
import { listsByGroup, roundRobin, search } from '../group-lists.ts';
import { CANDIDATES, CANDIDATES_PER_GOAL_TERM, GOAL_TERMS_SEARCHED } from '../thresholds.ts';
import type { ForumReplay, ForumThread } from './forum.ts';
import { SparseVector } from './sparse-vector.ts';
import type { StudentRankingFeatures } from './student-features.ts';
import { vocabularyOf } from './wording.ts';

export type CandidateLimits = typeof CANDIDATES.usual;

export type ThreadFilter = (thread: ForumThread) => boolean;

/** Finds a bounded number of threads worth scoring for a student. Those `given` are among them. */
export function candidateFinder(
  forum: ForumReplay,
  latestFirst: ForumThread[],
): (
  features: StudentRankingFeatures,
  mayJoin: ThreadFilter,
  given: ForumThread[],
  limits: CandidateLimits,
) => ForumThread[] {
  const { course, now, threads } = forum;
  const latest = listsByGroup(course, latestFirst, ({ topic }) => topic);
  const others = latestFirst
    .slice(CANDIDATES.usual.latest)
    .filter(({ lastAt }) => now - lastAt <= WEEK);
  const ofTheWeek = listsByGroup(course, others, ({ topic }) => topic);
  const searchInTurn = roundRobin<ForumThread>();
  const found = new SparseVector(threads.length);

  return ({ student, joinedNext, goal }, mayJoin, given, limits) => {
    found.clear();
    const take: ThreadFilter = (thread) => {
      if (found.values[thread.index] !== 0 || !mayJoin(thread)) return false;
      found.add(thread.index, 1);
      return true;
    };
    for (const list of latest(student.id)) search(list, limits.latest, take);
    for (const list of ofTheWeek(student.id)) searchInTurn(list, limits.ofTheWeek, take);
    for (const index of joinedNext.strongest(limits.joinedNext)) take(threads[index]!);
    for (const term of goal.strongest(GOAL_TERMS_SEARCHED)) {
      search(vocabularyOf(forum).threadsWith(term).toReversed(), CANDIDATES_PER_GOAL_TERM, take);
    }
    given.forEach(take);
    return found.indexes.map((index) => threads[index]!);
  };
}
