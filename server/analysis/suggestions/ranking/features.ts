import { bisector, mean, sum } from 'd3-array';
import { DAY } from '../../../course/time.ts';
import { isJoin, joinCountOf } from './forum.ts';
import type { ForumReplay, ForumThread, ThreadEntry } from './forum.ts';
import { gistOf } from './interests.ts';
import type { TermVector } from './interests.ts';
import { logDays } from './student-features.ts';
import type { StudentFeatures } from './student-features.ts';

const { abs, exp, log, log1p, min, sqrt } = Math;

/** In the order that `writeRow` writes them. */
// prettier-ignore
export const FEATURES = [
  'age', 'quietDays', 'placeByActivity', 'placeByOpening', 'recentJoins', 'joinsSinceLastPost',
  'size', 'unanswered', 'byStaff', 'length', 'openerDraw', 'firstTimers',
  'wentNext', 'sameSitting', 'sharedClassmates', 'stageGap',
  'answeredOpener', 'tiesThere',
  'sizeHabit', 'firstReplyHabit', 'ageHabit', 'staffHabit',
  'wording',
  'factorisation',
] as const;

const MOST_PEOPLE = 30;
/** The logarithm of a usual post's length, which stands in where a source has no text. */
const USUAL_LENGTH = 6.5;
/** The training forums have no goal notes, so a goal is given twice the say of past posts. */
const GOAL_SAY = 2;

/** What matters about a thread, whoever looks at it. */
export interface ThreadFeatures {
  room: ForumThread;
  age: number;
  quietDays: number;
  placeByActivity: number;
  placeByOpening: number;
  recentJoins: number;
  size: number;
  length: number;
  openerDraw: number;
  firstTimers: number;
  /** How far through the course its participants were, in threads visited. */
  stage: number;
  gist: TermVector;
}

const byTime = bisector((visit: ThreadEntry) => visit.at);

export function threadFeatures(
  { course, now, rooms }: ForumReplay,
  room: ForumThread,
  place: number,
): ThreadFeatures {
  const { opening, opener, visits } = room;
  const joins = joinCountOf(room);
  return {
    room,
    age: logDays(now - opening.createdAt),
    quietDays: min(30, (now - room.lastAt) / DAY),
    placeByActivity: log1p(place),
    placeByOpening: log(rooms.length - room.index),
    recentJoins: log1p(
      sum(visits, (visit) => (isJoin(visit) ? exp((visit.at - now) / (4 * DAY)) : 0)),
    ),
    size: log1p(joins),
    length: opening.text === '' ? 0 : log1p(opening.text.length) - USUAL_LENGTH,
    openerDraw: opener ? log((opener.joinsDrawn - joins + 1) / opener.threadsOpened) : 0,
    firstTimers: sum(visits, ({ step }) => Number(step === 0)) / (joins + 2),
    stage: mean(visits, ({ step }) => log1p(step)) ?? 1,
    gist: gistOf(course, opening),
  };
}

/** Writes the `FEATURES` of one student and one thread, starting at `rows[at]`. */
export function writeRow(
  rows: Float32Array,
  at: number,
  outlook: StudentFeatures,
  look: ThreadFeatures,
  factorisation: number,
): void {
  const { room, gist } = look;
  const { member, ties, trails, writing, goal } = outlook;
  const unanswered = Number(look.size === 0);
  const byStaff = Number(room.byStaff);
  const since =
    room.lastAt <= outlook.lastAt
      ? 0
      : room.roll.length - byTime.right(room.visits, outlook.lastAt);
  let tiesThere = 0;
  for (let i = min(room.roll.length, MOST_PEOPLE) - 1; i >= 0; i--) {
    tiesThere += ties.values[room.roll[i]!]!;
  }

  rows[at++] = look.age;
  rows[at++] = look.quietDays;
  rows[at++] = look.placeByActivity;
  rows[at++] = look.placeByOpening;
  rows[at++] = look.recentJoins;
  rows[at++] = log1p(min(since, joinCountOf(room)));

  rows[at++] = look.size;
  rows[at++] = unanswered;
  rows[at++] = byStaff;
  rows[at++] = look.length;
  rows[at++] = look.openerDraw;
  rows[at++] = look.firstTimers;

  rows[at++] = sqrt(trails.next.values[room.index]!);
  rows[at++] = sqrt(trails.sameSitting.values[room.index]!);
  rows[at++] = sqrt(trails.shared.values[room.index]!);
  rows[at++] = abs(look.stage - outlook.stage);

  rows[at++] = room.opener && tiesThere > 0 ? log1p(member.ties.get(room.opener) ?? 0) : 0;
  rows[at++] = log1p(tiesThere);

  rows[at++] = outlook.sizeHabit * look.size;
  rows[at++] = outlook.sizeHabit * unanswered;
  rows[at++] = outlook.ageHabit * look.age;
  rows[at++] = outlook.staffHabit * byStaff;

  rows[at++] = writing.closenessTo(gist) + GOAL_SAY * goal.closenessTo(gist);
  rows[at] = factorisation;
}
