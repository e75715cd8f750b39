import { sum } from 'd3-array';
import { DAY } from '../../../course/time.ts';
import type { Time } from '../../../course/time.ts';
import { isJoin } from './forum.ts';
import type { ForumReplay, ForumStudent, ThreadEntry } from './forum.ts';
import { gistOf, goalGists, Interest } from './interests.ts';
import { SparseVector } from './sparse-vector.ts';
import { Trails } from './trails.ts';
import type { Profiles } from '../types.ts';

const HABIT_JOINS = 10;
const LATEST_POSTS = 10;

/** What matters about a student, whichever thread they look at. */
export interface StudentFeatures {
  member: ForumStudent;
  lastAt: Time;
  /** How far through the course they are, in threads visited. */
  stage: number;
  /** The size and age of the threads that they join, as departures from the usual. */
  sizeHabit: number;
  ageHabit: number;
  staffHabit: number;
  /** One for each member, by index, with whom they have had an exchange. */
  ties: SparseVector;
  trails: Trails;
  writing: Interest;
  goal: Interest;
}

export function logDays(span: Time): number {
  return Math.log(0.1 + span / DAY);
}

/** The outlooks share their vectors, so each holds only until the next is asked for. */
export function outlooksIn(
  forum: ForumReplay,
  { goals }: Profiles,
): (member: ForumStudent) => StudentFeatures {
  const { course, now } = forum;
  const ties = new SparseVector(forum.members.size);
  const trails = new Trails(forum);
  const [writing, goal] = [new Interest(course), new Interest(course)];

  return (member) => {
    const { id, posts, visits } = member;
    ties.clear();
    for (const { index } of member.ties.keys()) ties.add(index, 1);
    trails.traceFrom(member);
    writing.become(posts.slice(-LATEST_POSTS).map((post) => gistOf(course, post)));
    goal.become(goalGists(course, id, goals.get(id)?.notes ?? [], now));

    const joins = visits.filter(isJoin).slice(-HABIT_JOINS);
    const habit = (of: (join: ThreadEntry) => number): number =>
      sum(joins, (join) => of(join) - 1) / (joins.length + 2);
    return {
      member,
      lastAt: posts.at(-1)?.createdAt ?? now,
      stage: Math.log1p(visits.length),
      sizeHabit: habit(({ crowd }) => Math.log1p(crowd)),
      ageHabit: habit(({ at, room }) => logDays(at - room.opening.createdAt)),
      staffHabit: sum(visits, ({ room }) => Number(room.byStaff)) / (visits.length + 1),
      ties,
      trails,
      writing,
      goal,
    };
  };
}
