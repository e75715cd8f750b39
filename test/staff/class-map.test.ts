import { expect, test } from '@jest/globals';
import { mean } from 'd3-array';
import fc from 'fast-check';
import { clusterStudents } from '../../server/analysis/class-map/clusters.ts';
import { layOutClass } from '../../server/analysis/class-map/layout.ts';
import { strongestTies, TieCounter } from '../../server/analysis/class-map/ties.ts';
import { courseAt } from '../../server/course/course.ts';
import { namedExchangesOf } from '../../server/course/exchanges.ts';
import { studentsOf } from '../../server/course/people.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { generateRecord } from '../../server/demo/sample/generate.ts';
import { drawMap } from '../../server/pages/class-map/drawing.ts';
import { placeNetwork } from '../../server/pages/class-map/network.ts';
import { scopeOf } from '../../server/pages/scope/scope.ts';
import { finishInTurns } from '../../server/system/turns.ts';

const now = Date.UTC(2025, 2, 14);
const sample = (options) =>
  courseAt(generateRecord({ now, weeks: 3, coursework: false, ...options }).record, now);
function tiesAmong(exchanges, ids) {
  const counter = new TieCounter(ids);
  for (const { fromId, toId } of exchanges) counter.add(fromId, toId);
  return counter.strongestFirst();
}
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test('students who talk sit nearer than those who do not, the same way every time', () => {
  const course = sample({ students: 36, groupWeeks: 'all' });
  const { network } = layOutClass(course, new Map());
  const at = new Map(network.map((place) => [place.id, place]));
  const ties = tiesAmong(namedExchangesOf(course), at.keys());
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

test('every student is drawn inside the map, even those newer than the nightly layout', async () => {
  const course = sample({ students: 170, weeks: 2 });
  const students = studentsOf(course);
  const ids = students.map(({ id }) => id);
  const ties = tiesAmong(namedExchangesOf(course), ids);
  const network = { ties, connectedIds: new Set(ties.flatMap((tie) => tie.ids)) };
  const nightly = ids.slice(0, 20).map((id, x) => ({ id, x, y: x % 5 }));
  const { dots, width, height } = await drawMap(
    students,
    await placeNetwork(network, nightly),
    network,
  );
  expect(dots.map(({ id }) => id).sort()).toEqual(ids.toSorted());
  expect(dots.every(({ x, y }) => x > 0 && x < width && y > 0 && y < height)).toBe(true);
});

test('clusters hold everyone once, stay readable, and find circles that the layout has mixed', async () => {
  const places = Array.from({ length: 200 }, (_, at) => ({
    id: `${at}`,
    x: (at * 37) % 200,
    y: 0,
  }));
  const circleOf = ({ id }) => Math.floor(id / 50);
  const ties = places.flatMap((a) =>
    places
      .filter(
        (b) => +a.id < +b.id && circleOf(a) === circleOf(b) && (a.id * 7 + b.id * 3) % 4 === 0,
      )
      .map((b) => ({ ids: [a.id, b.id], count: 1 })),
  );
  for (const given of [[], ties]) {
    const clusters = await finishInTurns(clusterStudents(places, given));
    expect(clusters.flat().sort()).toEqual(places.map(({ id }) => id).sort());
    expect(clusters[0].length).toBeLessThanOrEqual(70);
  }
  const clusters = await finishInTurns(clusterStudents(places, ties));
  const isWithin = ({ ids }) => clusters.some((cluster) => ids.every((id) => cluster.includes(id)));
  expect(mean(ties, (tie) => Number(isWithin(tie)))).toBeGreaterThan(0.9);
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
  const summaries = new Map(studentsOf(course).map(({ id }) => [id, {}]));
  const scope = scopeOf({ course, summaries }, [], `section-${course.sections[0].id}`);
  expect([scope.students, scope.filters]).toEqual([[], []]);
  expect(studentsOf(course).some(({ id }) => scope.mayView(id))).toBe(false);
});
