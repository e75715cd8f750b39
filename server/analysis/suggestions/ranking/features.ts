import { mean, sum } from 'd3-array';
import { DAY } from '../../../course/time.ts';
import {
  GOAL_WEIGHT,
  JOIN_DECAY_TIME,
  MOST_PARTICIPANTS_FOR_TIES,
  MOST_QUIET_DAYS,
  USUAL_LOG_LENGTH,
} from '../thresholds.ts';
import { isJoin, joinCountOf } from './forum.ts';
import type { ForumReplay, ForumThread } from './forum.ts';
import { logDays } from './student-features.ts';
import type { StudentRankingFeatures } from './student-features.ts';
import { cosine, vocabularyOf } from './wording.ts';
import type { TermVector } from './wording.ts';

const { abs, exp, log, log1p, min, sqrt } = Math;

/** In the order that `writeRow` writes them. */
// prettier-ignore
export const FEATURES = [
  'age', 'quietDays', 'placeByActivity', 'recentJoins', 'joinsSinceLastPost',
  'size', 'unanswered', 'byStaff', 'length', 'openerDraw', 'firstTimers',
  'wentNext', 'stageGap',
  'answeredOpener', 'tiesThere',
  'sizeHabit', 'firstReplyHabit', 'ageHabit',
  'wording',
  'factorisation',
] as const;

/** What matters about a thread, whoever looks at it. */
export interface ThreadRankingFeatures {
  thread: ForumThread;
  age: number;
  quietDays: number;
  placeByActivity: number;
  recentJoins: number;
  size: number;
  length: number;
  openerDraw: number;
  firstTimers: number;
  /** How far through the course its participants were, in threads. */
  stage: number;
  wording: TermVector;
}

export function describeThread(
  forum: ForumReplay,
  thread: ForumThread,
  place: number,
): ThreadRankingFeatures {
  const { now } = forum;
  const { opening, opener, participations } = thread;
  const joins = joinCountOf(thread);
  return {
    thread,
    age: logDays(now - opening.createdAt),
    quietDays: min(MOST_QUIET_DAYS, (now - thread.lastAt) / DAY),
    placeByActivity: log1p(place),
    recentJoins: log1p(
      sum(participations, (each) => (isJoin(each) ? exp((each.at - now) / JOIN_DECAY_TIME) : 0)),
    ),
    size: log1p(joins),
    length: opening.text === '' ? 0 : log1p(opening.text.length) - USUAL_LOG_LENGTH,
    openerDraw: opener ? log((opener.joinsReceived - joins + 1) / opener.threadsOpened) : 0,
    firstTimers: sum(participations, (each) => Number(each.threadsBefore === 0)) / (joins + 2),
    stage: mean(participations, ({ threadsBefore }) => log1p(threadsBefore)) ?? 1,
    wording: vocabularyOf(forum).vectorOfPost(opening),
  };
}

export interface WordedThread {
  thread: ForumThread;
  wording: TermVector;
}

/** A thread, and how it bears on one student. */
export interface Candidate extends WordedThread {
  /** Its closeness to their goal and to their writing. */
  goal: number;
  writing: number;
  /** The probability of its being their next thread, once the rows have been weighed. */
  relevance: number;
}

/** Writes the `FEATURES` of one student and one thread, starting at `rows[at]`. */
export function writeRow(
  rows: Float32Array,
  at: number,
  ofStudent: StudentRankingFeatures,
  ofThread: ThreadRankingFeatures,
  factorisation: number,
): Candidate {
  const { thread } = ofThread;
  const { participations, opener } = thread;
  const goal = cosine(ofStudent.goal, ofThread.wording);
  const writing = cosine(ofStudent.writing, ofThread.wording);
  const joinedNext = ofStudent.joinedNext.values[thread.index]!;
  const unanswered = Number(ofThread.size === 0);
  let joinsSince = 0;
  for (let i = participations.length - 1; i >= 0 && participations[i]!.at > ofStudent.lastAt; i--) {
    joinsSince++;
  }
  let ties = 0;
  for (let i = min(participations.length, MOST_PARTICIPANTS_FOR_TIES) - 1; i >= 0; i--) {
    ties += ofStudent.ties.values[participations[i]!.student.index]!;
  }

  rows[at++] = ofThread.age;
  rows[at++] = ofThread.quietDays;
  rows[at++] = ofThread.placeByActivity;
  rows[at++] = ofThread.recentJoins;
  rows[at++] = log1p(min(joinsSince, joinCountOf(thread)));

  rows[at++] = ofThread.size;
  rows[at++] = unanswered;
  rows[at++] = Number(thread.byStaff);
  rows[at++] = ofThread.length;
  rows[at++] = ofThread.openerDraw;
  rows[at++] = ofThread.firstTimers;

  rows[at++] = sqrt(joinedNext);
  rows[at++] = abs(ofThread.stage - ofStudent.stage);

  rows[at++] = opener && ties > 0 ? log1p(ofStudent.student.ties.get(opener) ?? 0) : 0;
  rows[at++] = log1p(ties);

  rows[at++] = ofStudent.sizeHabit * ofThread.size;
  rows[at++] = ofStudent.sizeHabit * unanswered;
  rows[at++] = ofStudent.ageHabit * ofThread.age;

  rows[at++] = writing + GOAL_WEIGHT * goal;
  rows[at] = factorisation;
  return { thread, wording: ofThread.wording, goal, writing, relevance: NaN };
}
