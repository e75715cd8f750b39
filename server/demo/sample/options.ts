import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';

/**
 * `fading` stops taking part at a known week. `absent` never posts. `unanswered` does all the
 * work, and no classmate ever answers. `dependent` talks with one classmate only.
 */
export type Habit = 'fading' | 'absent' | 'unanswered' | 'answers-nobody' | 'dependent';

/** Something that the generator did on purpose, against which an analysis can be checked. */
export interface Planted {
  kind: Habit | 'silent-group' | 'late-joiner' | 'dropped';
  studentId: Id;
  /** When the behaviour starts, or when they join or drop. */
  from: Time;
  partnerId?: Id;
  groupId?: Id;
}

/** The defaults make the demo's course. */
export const SAMPLE = {
  seed: 1,
  students: 60,
  /** Weeks so far, the current one included. */
  weeks: 10,
  /** Whole days for which the current prompt has been open. Weeks start on Monday if this fits. */
  daysIntoWeek: 4,
  sections: 2,
  /** Zero for no groups. */
  groupSize: 6,
  /** `some` makes every third prompt a group discussion. */
  groupWeeks: 'some' as 'some' | 'all',
  postFirst: false,
  /** Each weekly prompt outside groups has Canvas's checkpoints. */
  checkpoints: false,
  /** The index of a week with no prompt. */
  breakWeek: null as number | null,
  /** Students open topics until the course has this many. Null gives a few. */
  topics: null as number | null,
  /** The chance that a student who is taking part answers the prompt. */
  postRate: 1,
  /** The share of students with a habit, given in turn from `habits`. */
  plantedShare: 0.15,
  habits: ['fading', 'absent', 'unanswered', 'fading', 'answers-nobody', 'dependent'] as Habit[],
  /** One group stops posting in its group discussions. */
  silentGroup: false,
  /** The share who join late, and also the share who drop. */
  turnover: 0.03,
  /** Assignments, peer reviews and wiki pages. */
  coursework: true,
  /** Adds every oddity that Canvas allows, and makes every id pass 2^53. */
  everyFeature: false,
};

export type CourseOptions = typeof SAMPLE;

export interface SampleOptions extends Partial<CourseOptions> {
  /** Stops the world's clock at this time. Without it the clock follows the real time. */
  now?: Time;
}
