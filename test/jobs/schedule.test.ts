import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { keptUntil } from '../../server/actions/records/lifetime.ts';
import { DAY, HOUR, MINUTE } from '../../server/course/time.ts';
import { digestWeek, nextVisit, workDue } from '../../server/jobs/schedule.ts';
import { backoff } from '../../server/jobs/worker.ts';
import { WORK_LEVELS } from '../../server/store/work.ts';

const NOON = Date.parse('2027-03-10T12:00:00-07:00');

function course({
  key = 'k',
  asked = 'none',
  syncedAt = NOON,
  endAt = null,
  launchAt = NOON,
  postedAt = 0,
  dead = false,
  since = 0,
} = {}) {
  return {
    key,
    settings: { breaks: [] },
    launchAt,
    connection: { userId: '1', dead, since },
    generation: {
      syncedAt,
      routineAt: syncedAt,
      fullAt: syncedAt,
      postedAt,
      endAt,
      timeZone: 'America/Denver',
    },
    work: { taken: WORK_LEVELS.indexOf(asked) },
  };
}

test('a course syncs within the hour, and not before its slot', () => {
  fc.assert(
    fc.property(fc.uuid(), (key) => {
      const stored = course({ key });
      const slot = nextVisit(stored, NOON);
      expect(slot - NOON).toBeGreaterThan(0);
      expect(slot - NOON).toBeLessThanOrEqual(HOUR);
      expect([workDue(stored, slot - 1), workDue(stored, slot)]).toEqual(['none', 'routine']);
    }),
    { seed: 1 },
  );
});

test('courses spread over the hour', () => {
  const perTenMinutes = Array(6).fill(0);
  for (const key of fc.sample(fc.uuid(), { seed: 2, numRuns: 600 })) {
    perTenMinutes[Math.floor((nextVisit(course({ key }), NOON) - NOON - 1) / (10 * MINUTE))]++;
  }
  expect(Math.max(...perTenMinutes)).toBeLessThan(140);
});

test("the first sync after 3 am in the course's zone reads everything", () => {
  expect(workDue(course(), NOON + 15 * HOUR - 1)).toBe('routine');
  expect(workDue(course(), NOON + 15 * HOUR)).toBe('full');
});

test.each([
  ['ended', { endAt: NOON - 15 * DAY }],
  ['unused', { launchAt: NOON - 61 * DAY }],
  ['cut off', { dead: true }],
])('a course that is %s does not read Canvas, even on a launch', (_name, state) => {
  expect(workDue(course(state), NOON + 2 * HOUR)).toBe('none');
  expect(workDue(course({ ...state, asked: 'active' }), NOON + 2 * HOUR)).toBe('rescore');
  expect(nextVisit(course(state), NOON)).toBe(NOON + DAY);
});

test.each([
  ['in term', { endAt: NOON + 100 * DAY }],
  ['posted in', { postedAt: NOON - DAY }],
])('a course that is %s keeps syncing, however long nobody has launched', (_name, state) => {
  expect(workDue(course({ ...state, launchAt: NOON - 61 * DAY }), NOON + 2 * HOUR)).toBe('routine');
});

test('a year-long course is not purged while its students post', () => {
  const year = course({ endAt: NOON + 150 * DAY, launchAt: NOON - 200 * DAY, postedAt: NOON });
  expect(keptUntil(year, 180)).toBe(NOON + 180 * DAY);
});

test('"Sync now" reads an ended course once', () => {
  expect(workDue(course({ endAt: NOON - 99 * DAY, asked: 'full' }), NOON)).toBe('full');
});

test('data is kept from the end of term or the last use, whichever is earlier', () => {
  expect(keptUntil(course({ endAt: NOON + 50 * DAY }), 180)).toBe(NOON + 180 * DAY);
  expect(keptUntil(course({ endAt: NOON - 50 * DAY }), 180)).toBe(NOON + 130 * DAY);
  expect(keptUntil(course({ endAt: NOON - 900 * DAY, since: NOON }), 180)).toBe(NOON + 180 * DAY);
});

test('failures back off, up to an hour', () => {
  expect([1, 3, 5000].map((attempt) => backoff({ attempt }))).toEqual([15_000, MINUTE, HOUR]);
});

test('digests are due from Monday morning for two days, but not in a break or after the end', () => {
  const monday = Date.parse('2027-03-08T07:00:00-07:00');
  const weeks = [-1, 0, 2 * DAY - 1, 2 * DAY].map((late) => digestWeek(course(), monday + late));
  expect(weeks).toEqual([null, '2027-03-08', '2027-03-08', null]);
  expect(digestWeek(course({ endAt: monday }), monday)).toBeNull();
  expect(
    digestWeek({ ...course(), settings: { breaks: [{ from: monday, to: NOON }] } }, monday),
  ).toBeNull();
});
