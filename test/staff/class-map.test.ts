import { expect, test } from '@jest/globals';
import { mean } from 'd3-array';
import fc from 'fast-check';
import { layOutClass } from '../../server/analysis/class-map/layout.ts';
import { strongestTies, tiesAmong } from '../../server/analysis/class-map/ties.ts';
import { courseAt } from '../../server/course/course.ts';
import { studentsOf } from '../../server/course/people.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { generateRecord } from '../../server/demo/sample/generate.ts';
import { drawMap } from '../../server/pages/class-map/drawing.ts';
import { networkIn, placeNetwork } from '../../server/pages/class-map/network.ts';
import { scopeOf } from '../../server/pages/scope/scope.ts';

const now = Date.UTC(2025, 2, 14);
const ALWAYS = { from: -Infinity, to: Infinity };
const sample = (options) =>
  courseAt(generateRecord({ now, weeks: 3, coursework: false, ...options }).record, now);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test('students who talk sit nearer than those who do not, the same way every time', () => {
  const course = sample({ students: 36, groupWeeks: 'all' });
  const { network } = layOutClass(course, new Map());
  const at = new Map(network.map((place) => [place.id, place]));
  const { ties } = networkIn(scopeOf(course, null), ALWAYS);
  const tied = mean(ties, ({ ids: [a, b] }) => distance(at.get(a), at.get(b)));
  expect(tied).toBeLessThan(
    0.75 * mean(network.flatMap((a) => network.map((b) => distance(a, b)))),
  );
  expect(layOutClass(course, new Map()).network).toEqual(network);
});

test('the similarity layout parts unlike students, and stacks nobody', () => {
  const course = sample({ students: 20 });
  const ids = studentsOf(course).map(({ id }) => id);
  const embedding = new Map(ids.map((id, index) => [id, index % 2 ? [1, 0, 0] : [0, 1, 0]]));
  const places = layOutClass(course, embedding).similarity;
  const sides = places.map(({ x }, index) => Math.sign(x) * (index % 2 ? 1 : -1));
  expect(new Set(sides).size).toBe(1);
  expect(new Set(places.map(({ x, y }) => `${x} ${y}`)).size).toBe(ids.length);
});

test('an empty course has an empty layout', () => {
  const course = courseAt(emptyRecord(), now);
  expect(layOutClass(course, new Map())).toEqual({ network: [], similarity: [] });
});

test('every student is drawn inside the map, even those newer than the nightly layout', () => {
  const scope = scopeOf(sample({ students: 170, weeks: 2 }), null);
  const network = networkIn(scope, ALWAYS);
  const nightly = scope.students.slice(0, 20).map(({ id }, x) => ({ id, x, y: x % 5 }));
  const { dots, width, height } = drawMap(scope.students, placeNetwork(network, nightly), network);
  expect(dots.map(({ id }) => id).sort()).toEqual([...scope.ids].sort());
  expect(dots.every(({ x, y }) => x > 0 && x < width && y > 0 && y < height)).toBe(true);
});

test('thinning ties leaves nobody looking isolated', () => {
  const id = fc.constantFrom(...'abcdefghij');
  const exchange = fc.record({ fromId: id, toId: id }).filter((e) => e.fromId !== e.toId);
  const tiedIn = (ties) => new Set(ties.flatMap(({ ids }) => ids));
  fc.assert(
    fc.property(fc.array(exchange, { maxLength: 60 }), (exchanges) => {
      const ties = tiesAmong(exchanges, new Set('abcdefghij'));
      const thinned = strongestTies(ties, 1);
      expect(tiedIn(thinned)).toEqual(tiedIn(ties));
      expect(thinned.length).toBeLessThanOrEqual(tiedIn(ties).size);
    }),
    { seed: 1 },
  );
});

test('a section limit that names no section shows nobody', () => {
  const course = sample({ students: 12 });
  const scope = scopeOf(course, [], `section-${course.sections[0].id}`);
  expect([scope.students, scope.filters]).toEqual([[], []]);
  expect(studentsOf(course).some(({ id }) => scope.mayView(id))).toBe(false);
});
