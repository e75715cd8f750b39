import { minIndex, range, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { isStudent } from '../../course/people.ts';
import { postsById } from '../../course/threads.ts';
import { HOUR, WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import { countUpTo } from './days.ts';
import { timelinesOf } from './timelines.ts';

const HOURS = WEEK / HOUR;
/** Another hour must cut this much less conversation than Monday does before it replaces it. */
const CLEARLY_QUIETER = 0.4;
const FEWEST_CUT = 5;
/** A post that answers nobody still spans this long, so that a week turns over at a quiet hour. */
const LEAD = 6 * HOUR;

interface Rhythm {
  /** How long after Monday's midnight the class's own week turns over. */
  offset: number;
  /** The share of a usual week's writing that is done this long after it turns over. */
  doneAfter(elapsed: number): number;
}

/** A class's week turns over at the hour that separates the fewest posts from their replies. */
export const rhythmOf = memo((course: Course): Rhythm => {
  const mondays = weeksOf(course).map(({ from }) => from);
  const hourOf = (at: Time): number => {
    const monday = mondays[Math.max(0, countUpTo(mondays, at) - 1)]!;
    return ((Math.floor((at - monday) / HOUR) % HOURS) + HOURS) % HOURS;
  };
  const written = new Array<number>(HOURS).fill(0);
  // Two weeks of differences, so that a span may run over the weekend.
  const changes = new Array<number>(2 * HOURS + 1).fill(0);
  for (const { wrote } of timelinesOf(course).values()) {
    for (const { at, post } of wrote) {
      const parent = post && postsById(course).get(post.parentId ?? '');
      const wait = parent && isStudent(course, parent.authorId) ? at - parent.createdAt : 0;
      const hour = hourOf(at);
      const length = Math.ceil(Math.max(LEAD, wait < WEEK ? wait : 0) / HOUR);
      written[hour]!++;
      changes[HOURS + hour + 1 - length]!++;
      changes[HOURS + hour + 1]!--;
    }
  }
  let open = 0;
  const spans = changes.map((change) => (open += change));
  const cut = range(HOURS).map((hour) => spans[hour]! + spans[HOURS + hour]!);
  const quietest = minIndex(cut);
  const start = cut[0]! >= FEWEST_CUT && cut[quietest]! < CLEARLY_QUIETER * cut[0]! ? quietest : 0;
  const total = Math.max(1, sum(written));
  return {
    offset: start * HOUR,
    doneAfter: (elapsed) =>
      sum(
        range(Math.min(HOURS, Math.ceil(elapsed / HOUR))),
        (hour) => written[(start + hour) % HOURS],
      ) / total,
  };
});
