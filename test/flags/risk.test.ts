import { expect, test } from '@jest/globals';
import { mean, range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { backtest } from '../../server/analysis/flags/backtest.ts';
import { describeAt, FEATURE_NAMES } from '../../server/analysis/flags/features.ts';
import { samplePast } from '../../server/analysis/flags/past-samples.ts';
import { fitRisk, risksOf } from '../../server/analysis/flags/risk.ts';
import { trainRiskWeights } from '../../server/analysis/flags/training.ts';
import weights from '../../server/analysis/flags/weights.json' with { type: 'json' };
import { fitLogistic, logOddsOf, sigmoid } from '../../server/analysis/maths/logistic.ts';
import { afterClassDays, classDayAt } from '../../server/course/calendar.ts';
import { calendarOf } from '../../server/course/weeks.ts';
import { courseAt } from '../../server/course/course.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { post, student, topic } from '../course/records.ts';
import { at, attentionAt, tidyClass } from './courses.ts';

/** People drift in, post at their own pace for a while, and leave. */
function openForum(seed) {
  const random = randomLcg(seed);
  const visitors = range(160).map((index) => {
    const from = at(12 * random());
    return {
      id: `v${index}`,
      from,
      to: from + at(8 * random() ** 2) - at(0),
      pace: 0.6 * random(),
    };
  });
  const record = { ...emptyRecord(), topics: [topic('t', {}, { kind: 'open' })] };
  record.people = visitors.map(({ id, from }) => student(id, { enrolments: [{ from, to: null }] }));
  for (const time of range(84).map((day) => at(0, day))) {
    for (const { id } of visitors.filter(
      ({ from, to, pace }) => from <= time && time <= to && random() < pace,
    )) {
      const parent = random() < 0.7 && record.posts.at(-1 - Math.floor(12 * random()));
      const reply = parent ? { parentId: parent.id, threadId: parent.threadId } : {};
      record.posts.push(post(`p${record.posts.length}`, id, time + record.posts.length, reply));
    }
  }
  return record;
}
const forum = openForum(0.1);

test('logistic regression recovers known coefficients, even from a confidently wrong start', () => {
  const random = randomLcg(0.5);
  const truth = [-1, 2, 0.5];
  const examples = range(8000).map(() => {
    const features = [1, 4 * random() - 2, 4 * random() - 2];
    return { features, outcome: random() < sigmoid(logOddsOf(truth, features)), weight: 1 };
  });
  const prior = { mean: [9, -9, 9], precision: [0.01, 0.01, 0.01] };
  fitLogistic(examples, prior).forEach((value, i) =>
    expect(Math.abs(value - truth[i])).toBeLessThan(0.15),
  );
  expect(fitLogistic([], prior)).toEqual(prior.mean);
});

test('a past day is described as it was on that day', () => {
  const whole = courseAt(forum, at(12));
  // Slowing goes by the class's week, and when that turns over is known better afterwards.
  const featuresOf = (course, time) =>
    describeAt(course, time).map(({ features }) =>
      features.toSpliced(FEATURE_NAMES.indexOf('slowed'), 1),
    );
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 80 }), (day) => {
      expect(featuresOf(whole, at(0, day))).toEqual(
        featuresOf(courseAt(forum, at(0, day)), at(0, day)),
      );
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('the class’s clock and its inverse agree across any breaks', () => {
  const span = fc
    .tuple(fc.nat(50), fc.nat(12))
    .map(([day, days]) => ({ from: at(0, day), to: at(0, day + days) }));
  fc.assert(
    fc.property(fc.array(span, { maxLength: 4 }), fc.nat(50), (breaks, day) => {
      const record = emptyRecord();
      const course = courseAt({ ...record, settings: { ...record.settings, breaks } }, at(20));
      const dayOf = (time) => classDayAt(calendarOf(course), time);
      const end = afterClassDays(calendarOf(course), at(0, day), 14);
      expect(dayOf(end) - dayOf(at(0, day))).toBeCloseTo(14);
    }),
    { seed: 1 },
  );
});

test('a course starts from the given weights, and its own weeks correct them', () => {
  const gloomy = { ...weights, intercept: 6 };
  const record = tidyClass({ weeks: 12 });
  expect(fitRisk(courseAt(record, at(1, 5)), gloomy).coefficients).toEqual(
    FEATURE_NAMES.map((name) => gloomy[name]),
  );
  const course = courseAt(record, at(12));
  const meanRisk = (model) => mean(risksOf(course, model).values());
  const unfitted = { coefficients: FEATURE_NAMES.map((name) => gloomy[name]) };
  expect(meanRisk(fitRisk(course, gloomy))).toBeLessThan(meanRisk(unfitted) / 2);
});

test('weights trained on one forum rank and calibrate another', () => {
  const trained = trainRiskWeights([courseAt(openForum(0.7), at(12))]);
  const { weeks, bands } = backtest(courseAt(forum, at(12)), trained);
  const pairs = sum(weeks, ({ students, isolated }) => isolated * (students - isolated));
  const auc = (rule) => sum(weeks, ({ rightPairs }) => rightPairs[rule]) / pairs;
  expect(auc('kith')).toBeGreaterThan(Math.max(0.75, auc('count')));
  const expected = sum(bands, ({ cases, meanRisk }) => cases * meanRisk);
  expect(Math.abs(expected / sum(bands, ({ isolated }) => isolated) - 1)).toBeLessThan(0.2);
});

test('the backtest counts pairs as a brute force does', () => {
  const course = courseAt(forum, at(12));
  const week = backtest(course, weights).weeks.at(-1);
  const cases = samplePast(course, 12)
    .find((sample) => sample.at === week.at)
    .cases.filter(({ student }) => student.writings > 0 && student.silentDays < 28);
  const writingsOf = (wanted) =>
    cases.filter(({ outcome }) => outcome === wanted).map(({ student }) => student.writings);
  const right = sum(writingsOf(true), (few) =>
    sum(writingsOf(false), (many) => (1 + Math.sign(many - few)) / 2),
  );
  expect(week).toMatchObject({ students: cases.length, rightPairs: { count: right } });
});

test('an open forum flags a passer-by only while they can be reached, and lists such students first', () => {
  const posterIds = new Set(forum.posts.map(({ authorId }) => authorId));
  const people = forum.people.filter(({ id }) => posterIds.has(id));
  const { overall } = attentionAt({ ...forum, people }, at(11));
  expect(overall.quiet).toBeNull();
  expect(overall.order.length).toBeGreaterThan(10);
  overall.order.forEach((id, place) => {
    const posts = forum.posts.filter(
      ({ authorId, createdAt }) => authorId === id && createdAt <= at(11),
    );
    expect(posts.at(-1).createdAt).toBeGreaterThan(place < 10 || posts.length < 2 ? at(9) : at(5));
  });
});
