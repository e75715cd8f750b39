import { expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { DateTime } from 'luxon';
import { findWorkingTimes } from '../../server/analysis/embedding/working-times.ts';
import type { WorkingTime } from '../../server/analysis/embedding/working-times.ts';
import { courseAt } from '../../server/course/course.ts';
import type { CourseEvent } from '../../server/course/record.ts';
import { generateEvents } from '../../server/demo/sample/events.ts';
import { whenPartnerWorks, whenTheyWork } from '../../server/pages/groups/words.ts';

const ZONE = 'America/Los_Angeles';
const { record } = generateEvents({ students: 2, events: 0 });

/** Once a week from the Monday of 22 February 2016. The clocks go forward in the third week. */
const weekly = (weeks: number, days: number, hour: number, more: Partial<CourseEvent> = {}) =>
  range(weeks).map((week) => ({
    actorId: '1001',
    action: 'view_asset',
    assetId: `a${week}`,
    at: DateTime.fromISO('2016-02-22', { zone: ZONE })
      .plus({ weeks: week, days })
      .set({ hour })
      .toMillis(),
    ...more,
  }));

function timesOf(events: CourseEvent[], timeZone = ZONE) {
  const calendar = { ...record.calendar, timeZone };
  const sorted = events.toSorted((a, b) => a.at - b.at);
  const course = courseAt({ ...record, calendar, events: sorted }, Date.UTC(2016, 5, 1));
  return findWorkingTimes(course).find(({ id }) => id === '1001')?.times ?? [];
}

test("times are on the course's clocks, summer time included", () => {
  expect(timesOf(weekly(5, 4, 17))).toEqual(['on weekday evenings', 'in the evenings']);
  expect(timesOf(weekly(5, 4, 17), 'UTC')).toEqual(['after midnight', 'on weekends']);
  expect(timesOf(weekly(5, 6, 5))).toEqual([
    'on weekend mornings',
    'in the mornings',
    'on weekends',
  ]);
});

test('nothing is said on few days, or of work that is spread over the week', () => {
  expect(timesOf([...weekly(4, 1, 19), ...weekly(4, 1, 20)])).toEqual([]);
  expect(timesOf([...weekly(8, 1, 19), ...weekly(8, 5, 9)])).toEqual([]);
});

test('only the wider time is said where only it is true', () => {
  expect(timesOf([...weekly(8, 1, 19), ...weekly(8, 5, 19)])).toEqual(['in the evenings']);
});

test('one busy sitting does not outweigh a habit', () => {
  const busy = range(200).flatMap(() => weekly(1, 5, 9));
  expect(timesOf([...weekly(6, 1, 19), ...busy])).toContain('on weekday evenings');
});

test("what others did is not a student's own work", () => {
  const handIn = (actorId: string) => weekly(6, 1, 19, { action: 'submit_assignment', actorId });
  expect(timesOf(weekly(6, 1, 19, { action: 'get_like' }))).toEqual([]);
  expect(timesOf([...handIn('1001'), ...handIn('1002')])).toEqual([]);
  expect(timesOf(handIn('1001'))).toContain('on weekday evenings');
});

test('a sentence counts only those of whom it is true', () => {
  const who = (...workingTimes: WorkingTime[]) => ({ workingTimes });
  const weekday = who('on weekday evenings', 'in the evenings');
  const [evening, early] = [who('in the evenings'), who('in the mornings')];
  expect(whenPartnerWorks(weekday, weekday)).toBe('Both work on weekday evenings');
  expect(whenPartnerWorks(weekday, evening)).toBe('Both work in the evenings');
  expect(whenPartnerWorks(weekday, early)).toBe('Works in the mornings');
  expect(whenPartnerWorks(weekday, who())).toBeNull();
  expect(whenTheyWork([weekday, weekday, evening])).toBe('All work in the evenings');
  expect(whenTheyWork([weekday, weekday, early, who()])).toBe('2 of 4 work on weekday evenings');
  expect(whenTheyWork([weekday, early, who()])).toBeNull();
});
