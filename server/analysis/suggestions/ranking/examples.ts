import { group, range, sort } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Course } from '../../../course/course.ts';
import { groupIdsOf } from '../../../course/groups.ts';
import type { Id } from '../../../course/record.ts';
import { DAY, WEEK } from '../../../course/time.ts';
import type { Time } from '../../../course/time.ts';
import { Factorisation } from './factorisation.ts';
import type { Factors } from './factorisation.ts';
import { ForumReplay } from './forum.ts';
import type { ForumThread } from './forum.ts';
import type { RankingExample } from './listwise.ts';
import { prospector } from './candidate-rows.ts';
import type { Profiles } from '../types.ts';

const SEED = 2016;
/** The past is looked at this often, each time for the joins of the week that followed. */
const INTERVAL = 2 * DAY;
const ROUNDS = 5;
const MOST_STEPS = 100_000;

/** A student who, in the week after `at`, joined threads that were already there. */
interface JoinCase {
  at: Time;
  studentId: Id;
  threadIds: Set<Id>;
}

/**
 * Replays the course. The factorisation learns along the way, so that each lesson holds the score
 * that it would have given then, not one that has seen the answer.
 */
export function replay(
  course: Course,
  profiles: Profiles,
  limits: { since: Time; mostLessons: number },
): { lessons: RankingExample[]; factors: Factors } {
  const whole = new ForumReplay(course).advanceTo(course.asOf);
  const random = randomLcg(SEED);
  const cases = casesIn(whole, limits.since);
  const keptShare = Math.min(1, limits.mostLessons / cases.length);
  const kept = cases.filter(() => random() < keptShare);
  // One week's joins are seen from several moments, and must count once.
  const caseWeight = Math.min(1, INTERVAL / WEEK / keptShare);

  const forum = new ForumReplay(course);
  const factorisation = new Factorisation(forum, whole, profiles);
  const stepsPerJoin = Math.min(ROUNDS, MOST_STEPS / whole.joins.length);
  const learnUntil = (now: Time): void => {
    const before = forum.joins.length;
    const steps = stepsPerJoin * (forum.advanceTo(now).joins.length - before);
    factorisation.learn(steps, random);
  };

  const lessons: RankingExample[] = [];
  for (const [now, casesThen] of group(kept, ({ at }) => at)) {
    learnUntil(now);
    const prospectsOf = prospector(forum, profiles, factorisation);
    for (const { studentId, threadIds } of casesThen) {
      // Past audiences are not kept, so groups are all that can be honoured here.
      const groupIds = groupIdsOf(course, studentId);
      const mayJoin = ({ topic }: ForumThread): boolean =>
        groupIds.includes(topic.group?.id ?? null);
      const { looks, rows } = prospectsOf(forum.members.get(studentId)!, mayJoin);
      const joined = range(looks.length).filter((row) => threadIds.has(looks[row]!.room.id));
      if (joined.length > 0) lessons.push({ rows, joined, weight: caseWeight / threadIds.size });
    }
  }
  learnUntil(course.asOf);
  return { lessons, factors: factorisation.factors };
}

/** Oldest first. */
function casesIn({ joins, now }: ForumReplay, since: Time): JoinCase[] {
  const cases = new Map<string, JoinCase>();
  for (const { member, room, at: joinedAt } of joins) {
    const earliest = Math.max(since, joinedAt - WEEK, room.opening.createdAt, member.visits[0]!.at);
    const latest = now - (Math.floor((now - joinedAt) / INTERVAL) + 1) * INTERVAL;
    for (let at = latest; at >= earliest; at -= INTERVAL) {
      const key = `${(now - at) / INTERVAL} ${member.index}`;
      const known = cases.get(key);
      if (known) known.threadIds.add(room.id);
      else cases.set(key, { at, studentId: member.id, threadIds: new Set([room.id]) });
    }
  }
  return sort(cases.values(), ({ at }) => at);
}
