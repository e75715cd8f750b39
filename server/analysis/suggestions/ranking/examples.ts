import { group, range, sort } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Course } from '../../../course/course.ts';
import { groupIdsOf } from '../../../course/groups.ts';
import type { Id } from '../../../course/record.ts';
import { WEEK } from '../../../course/time.ts';
import type { Time } from '../../../course/time.ts';
import { Factorisation } from './factorisation.ts';
import type { Factors } from './factorisation.ts';
import { ForumReplay } from './forum.ts';
import type { ForumThread } from './forum.ts';
import type { RankingExample } from './listwise.ts';
import { candidateRowsIn } from './candidate-rows.ts';
import type { Profiles } from '../types.ts';
import { EXAMPLE_INTERVAL, MOST_STEPS, STEPS_PER_JOIN } from '../thresholds.ts';

const SEED = 2016;

/** A student who, in the week after `at`, joined threads that were already there. */
interface JoinCase {
  at: Time;
  studentId: Id;
  threadIds: Set<Id>;
}

/**
 * Replays the course. The factorisation learns along the way, so that each example holds the score
 * that it would have given then, not one that has seen the answer.
 */
export function replay(
  course: Course,
  profiles: Profiles,
  limits: { since: Time; mostExamples: number },
): { examples: RankingExample[]; factors: Factors } {
  const random = randomLcg(SEED);
  const { cases, joinCount } = casesIn(course, limits.since);
  const keptShare = Math.min(1, limits.mostExamples / cases.length);
  const kept = cases.filter(() => random() < keptShare);
  // One week's joins are seen from several moments, and must count once.
  const caseWeight = Math.min(1, EXAMPLE_INTERVAL / WEEK / keptShare);

  const forum = new ForumReplay(course);
  const factorisation = new Factorisation(forum, profiles);
  const stepsPerJoin = Math.min(STEPS_PER_JOIN, MOST_STEPS / joinCount);
  const learnUntil = (now: Time): void => {
    const before = forum.joins.length;
    const steps = stepsPerJoin * (forum.advanceTo(now).joins.length - before);
    factorisation.learn(steps, random);
  };

  const examples: RankingExample[] = [];
  for (const [now, casesThen] of group(kept, ({ at }) => at)) {
    learnUntil(now);
    const rowsFor = candidateRowsIn(forum, profiles, factorisation);
    for (const { studentId, threadIds } of casesThen) {
      // Past audiences are not kept, so groups are all that can be honoured here.
      const groupIds = groupIdsOf(course, studentId);
      const student = forum.students.get(studentId)!;
      const mayJoin = (thread: ForumThread): boolean =>
        groupIds.includes(thread.topic.group?.id ?? null) && !student.threads.has(thread);
      const { candidates, rows } = rowsFor(student, mayJoin);
      const joined = range(candidates.length).filter((row) =>
        threadIds.has(candidates[row]!.thread.id),
      );
      if (joined.length > 0) examples.push({ rows, joined, weight: caseWeight / threadIds.size });
    }
  }
  learnUntil(course.asOf);
  return { examples, factors: factorisation.factors };
}

/** Oldest first. */
function casesIn(course: Course, since: Time): { cases: JoinCase[]; joinCount: number } {
  const { joins, now } = new ForumReplay(course).advanceTo(course.asOf);
  const cases = new Map<string, JoinCase>();
  for (const { student, thread, at: joinedAt } of joins) {
    const earliest = Math.max(
      since,
      joinedAt - WEEK,
      thread.opening.createdAt,
      student.participations[0]!.at,
    );
    const latest = now - (Math.floor((now - joinedAt) / EXAMPLE_INTERVAL) + 1) * EXAMPLE_INTERVAL;
    for (let at = latest; at >= earliest; at -= EXAMPLE_INTERVAL) {
      const key = `${(now - at) / EXAMPLE_INTERVAL} ${student.index}`;
      const known = cases.get(key);
      if (known) known.threadIds.add(thread.id);
      else cases.set(key, { at, studentId: student.id, threadIds: new Set([thread.id]) });
    }
  }
  return { cases: sort(cases.values(), ({ at }) => at), joinCount: joins.length };
}
