import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { analyse } from '../../server/analysis/analyse.ts';
import { withoutPeople } from '../../server/course/redaction.ts';
import { at, IDS, tidyClass } from './courses.ts';

const oddities = fc.record({
  day: fc.integer({ min: -1, max: 24 }),
  writers: fc.constantFrom(0, 1, 3, 19),
  silentWeek: fc.constantFrom(null, 0, 1),
  breakWeek: fc.constantFrom(null, 0, 1),
  firstPostDay: fc.constantFrom(null, 1, 3, 7),
  erased: fc.constantFrom(0, 0, 17, 20),
  inGroups: fc.boolean(),
});

test('any day of a young, thin or interrupted course can be analysed', () => {
  fc.assert(
    fc.property(oddities, ({ day, writers, silentWeek, breakWeek, firstPostDay, ...more }) => {
      const record = tidyClass({
        weeks: 3,
        posts: (id, week) => IDS.indexOf(id) < writers && week !== silentWeek,
        inGroups: () => more.inGroups,
      });
      record.settings = {
        ...record.settings,
        breaks: breakWeek === null ? [] : [{ from: at(breakWeek), to: at(breakWeek + 1) }],
        requirementRule: firstPostDay && { firstPostDay, replies: 2, repliesDay: 7 },
      };
      Object.assign(record, withoutPeople(record, new Set(IDS.slice(0, more.erased))));
      const { students } = analyse({ record, asOf: at(0, day + 0.5), models: null }).snapshot;
      expect(students).toHaveLength(IDS.length - more.erased);
      for (const { risk } of students) expect(risk > 0 && risk < 1).toBe(true);
    }),
    { seed: 1, numRuns: 80 },
  );
});
