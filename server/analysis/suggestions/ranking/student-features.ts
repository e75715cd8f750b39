import { sum } from 'd3-array';
import { DAY } from '../../../course/time.ts';
import type { Time } from '../../../course/time.ts';
import {
  JOINED_NEXT,
  JOINED_NEXT_DECAY,
  JOINED_NEXT_SMOOTHING,
  JOINS_IN_HABITS,
  POSTS_IN_INTERESTS,
} from '../thresholds.ts';
import type { Profiles } from '../types.ts';
import { isJoin } from './forum.ts';
import type { ForumReplay, ForumStudent, ThreadParticipation } from './forum.ts';
import { SparseVector } from './sparse-vector.ts';
import { goalVectors, setToSum, vocabularyOf } from './wording.ts';

/** What matters about a student, whichever thread they look at. */
export interface StudentRankingFeatures {
  student: ForumStudent;
  lastAt: Time;
  /** How far through the course they are, in threads. */
  stage: number;
  /** The size and age of the threads that they join, as departures from the usual. */
  sizeHabit: number;
  ageHabit: number;
  /** By student: 1 for each with whom they have had an exchange. */
  ties: SparseVector;
  /** By thread: the share of the classmates from their latest threads who went on to it. */
  joinedNext: SparseVector;
  /** By term. */
  writing: SparseVector;
  goal: SparseVector;
}

export function logDays(span: Time): number {
  return Math.log(0.1 + span / DAY);
}

/** The results share their vectors, so each holds only until the next is asked for. */
export function studentDescriber(
  forum: ForumReplay,
  { goals }: Profiles,
): (student: ForumStudent) => StudentRankingFeatures {
  const { now } = forum;
  const vocabulary = vocabularyOf(forum);
  const ties = new SparseVector(forum.students.size);
  const joinedNext = new SparseVector(forum.threads.length);
  const writing = new SparseVector(vocabulary.size);
  const goal = new SparseVector(vocabulary.size);

  return (student) => {
    const { id, posts, participations } = student;
    ties.clear();
    for (const { index } of student.ties.keys()) ties.add(index, 1);
    setToJoinedNext(joinedNext, student);
    setToSum(
      writing,
      posts.slice(-POSTS_IN_INTERESTS).map((post) => vocabulary.vectorOfPost(post)),
    );
    setToSum(goal, goalVectors(forum, id, goals.get(id)?.notes ?? []));

    const joins = participations.filter(isJoin).slice(-JOINS_IN_HABITS);
    const habit = (of: (join: ThreadParticipation) => number): number =>
      sum(joins, (join) => of(join) - 1) / (joins.length + 2);
    return {
      student,
      lastAt: posts.at(-1)?.createdAt ?? now,
      stage: Math.log1p(participations.length),
      sizeHabit: habit(({ joinsBefore }) => Math.log1p(joinsBefore)),
      ageHabit: habit(({ at, thread }) => logDays(at - thread.opening.createdAt)),
      ties,
      joinedNext,
      writing,
      goal,
    };
  };
}

/** A classmate counts for more, the later and the smaller the thread in which they met. */
function setToJoinedNext(shares: SparseVector, student: ForumStudent): void {
  shares.clear();
  let total = JOINED_NEXT_SMOOTHING;
  let recency = 1;
  for (const { thread } of student.participations.slice(-JOINED_NEXT.threads).reverse()) {
    const weight = recency / Math.sqrt(thread.participations.length);
    recency *= JOINED_NEXT_DECAY.thread;
    for (const met of thread.participations.slice(-JOINED_NEXT.classmates)) {
      if (met.student === student) continue;
      total += weight;
      const from = met.threadsBefore + 1;
      let share = weight;
      for (const next of met.student.participations.slice(from, from + JOINED_NEXT.steps)) {
        shares.add(next.thread.index, share);
        share *= JOINED_NEXT_DECAY.step;
      }
    }
  }
  shares.scale(1 / total);
}
