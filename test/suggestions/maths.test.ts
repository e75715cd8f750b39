import { describe, expect, test } from '@jest/globals';
import { extent, maxIndex, range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { assign } from '../../server/analysis/suggestions/allocation/assignment.ts';
import { balancedGroups, beaconOf, partnersFor } from '../../server/analysis/groups/beacon.ts';
import { scoreOf } from '../../server/analysis/suggestions/ranking/combination.ts';
import { Factorisation } from '../../server/analysis/suggestions/ranking/factorisation.ts';
import { ForumReplay } from '../../server/analysis/suggestions/ranking/forum.ts';
import { fitListwise } from '../../server/analysis/suggestions/ranking/listwise.ts';
import { SparseVector } from '../../server/analysis/suggestions/ranking/sparse-vector.ts';
import { courseOf, post, student, topic } from '../course/records.ts';

describe('the assignment', () => {
  const party = fc.record({
    capacity: fc.integer({ min: 0, max: 3 }),
    rewards: fc
      .array(fc.integer({ min: 1, max: 30 }), { maxLength: 3 })
      .map((rewards) => rewards.sort((a, b) => b - a)),
  });
  const offer = fc.record({
    student: fc.nat(3),
    thread: fc.nat(2),
    value: fc.integer({ min: -5, max: 20 }),
    meetsStudentNeed: fc.boolean(),
    meetsThreadNeed: fc.boolean(),
  });
  const problems = fc.record({
    students: fc.tuple(party, party, party, party),
    threads: fc.tuple(party, party, party),
    offers: fc.uniqueArray(offer, {
      selector: (o) => `${o.student} ${o.thread}`,
      maxLength: 10,
      size: 'max',
    }),
    firstOfferReward: fc.nat(10),
  });

  function worthOf({ students, threads, firstOfferReward }, chosen) {
    const earned = (parties, side, meets) =>
      sum(parties, ({ capacity, rewards }, index) => {
        const own = chosen.filter((o) => o[side] === index);
        return own.length > capacity
          ? -1e9
          : sum(rewards.slice(0, own.filter((o) => o[meets]).length));
      });
    return (
      sum(chosen, (o) => o.value) +
      earned(students, 'student', 'meetsStudentNeed') +
      earned(threads, 'thread', 'meetsThreadNeed') +
      firstOfferReward * new Set(chosen.map((o) => o.student)).size
    );
  }

  test('is worth as much as the best of all possible choices', () => {
    fc.assert(
      fc.property(problems, (problem) => {
        const { offers } = problem;
        const all = range(2 ** offers.length).map((bits) =>
          worthOf(
            problem,
            offers.filter((_, i) => bits & (1 << i)),
          ),
        );
        expect(worthOf(problem, [...assign(problem)])).toBe(Math.max(...all));
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});

test('the listwise fit recovers the blend that made the choices, and keeps the prior without any', () => {
  const random = randomLcg(1);
  // To choose the best row after Gumbel noise is to choose by the softmax, with none computed here.
  const gumbel = () => -Math.log(-Math.log(random()));
  const examples = range(2000).map(() => {
    const rows = range(8).map(() => [2 * random() - 1, 2 * random() - 1]);
    const chosen = maxIndex(rows, ([first, second]) => 2 * first - second + gumbel());
    return { rows: Float32Array.from(rows.flat()), joined: [chosen], weight: 1 };
  });
  const prior = { mean: [0.5, 0.5], precision: [0.1, 0.1] };
  const [first, second] = fitListwise(examples, prior);
  expect(Math.abs(first - 2)).toBeLessThan(0.15);
  expect(Math.abs(second + 1)).toBeLessThan(0.15);
  expect(fitListwise([], prior)).toEqual([0.5, 0.5]);
});

test("a sparse vector's strongest entries are those that sorting finds", () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.integer({ min: 1, max: 99 })),
      fc.integer({ min: 1, max: 6 }),
      (values, count) => {
        const vector = new SparseVector(values.length);
        values.forEach((value, index) => vector.add(index, value));
        expect(vector.strongest(count).map((index) => values[index])).toEqual(
          values.toSorted((a, b) => b - a).slice(0, count),
        );
      },
    ),
    { seed: 6 },
  );
});

describe('the factorisation', () => {
  const profiles = { embedding: new Map(), goals: new Map() };
  const forumOf = (threads: string[][]) => {
    const people = [...new Set(threads.flat())].map((id) => student(id));
    const posts = threads.flatMap((ids, t) =>
      ids.map((id, i) =>
        post(`${t}-${i}`, id, 100 * t + i, { threadId: `${t}-0`, parentId: i ? `${t}-0` : null }),
      ),
    );
    return new ForumReplay(courseOf(1e6, { people, posts, topics: [topic('t')] })).advanceTo(1e6);
  };

  test('learns two circles, and places a thread that it never saw by who is in it', () => {
    const threads = range(40).map((t) =>
      range(2 + (t % 3)).map((i) => `${'ab'[t % 2]}${((t >> 1) + i) % 5}`),
    );
    const past = forumOf(threads);
    const trained = new Factorisation(past, profiles);
    trained.learn(6000, randomLcg(1));

    const now = forumOf([...threads, ['a1', 'a2'], ['b1', 'b2', 'newcomer']]);
    const model = new Factorisation(now, profiles, trained.factors);
    const scores = (id) =>
      now.threads
        .slice(-2)
        .map((thread) =>
          scoreOf(model.studentVector(now.students.get(id)!), model.threadVector(thread)),
        );
    expect(scores('a0')[0]).toBeGreaterThan(scores('a0')[1] + 1);
    expect(scores('b0')[1]).toBeGreaterThan(scores('b0')[0] + 1);
    expect(scores('newcomer').every(Number.isFinite)).toBe(true);
  });

  test('ends when everyone has joined everything, and never learns a join from the joiner', () => {
    const forum = forumOf([
      ['opener', 'joiner'],
      ['opener', 'joiner'],
    ]);
    const model = new Factorisation(forum, profiles);
    const biasOf = (name) => model.factors.table[9 * model.factors.names.indexOf(name) + 8];
    model.learn(100, randomLcg(1));
    expect(biasOf('participant opener')).toBeGreaterThan(0);
    expect(biasOf('participant joiner')).toBe(0);
  });
});

describe('the beacon', () => {
  const peer = (id, embedding, wellConnected = false) => ({
    id,
    embedding,
    wellConnected,
    isolated: false,
    goalSetter: false,
  });

  test('pairs a student with the one who makes up what they lack', () => {
    const peers = [
      peer('me', [0.6, 0.8]),
      peer('alike', [0.6, 0.8]),
      peer('hub', [1, 0], true),
      peer('complement', [0.6, -0.8]),
      peer('silent', null),
    ];
    const partnersOf = (index) =>
      partnersFor(peers[index], peers, beaconOf(peers), 9).map(({ id }) => id);
    expect(partnersOf(0)).toEqual(['complement', 'hub', 'alike']);
    expect(partnersOf(4)[0]).toBe('hub');
  });

  test('groups hold everyone once, and differ by at most one in size, isolated students and setters', () => {
    const axis = fc.integer({ min: -3, max: 3 });
    const traits = fc.record({
      embedding: fc.option(fc.tuple(axis, axis)),
      wellConnected: fc.boolean(),
      isolated: fc.boolean(),
      goalSetter: fc.boolean(),
    });
    fc.assert(
      fc.property(
        fc.array(traits, { minLength: 2, maxLength: 70, size: 'max' }),
        fc.integer({ min: 2, max: 9 }),
        (all, size) => {
          const peers = all.map((each, index) => ({ ...each, id: `${index}` }));
          const groups = balancedGroups(peers, size, beaconOf(peers));
          expect(
            groups
              .flat()
              .map(({ id }) => Number(id))
              .sort((a, b) => a - b),
          ).toEqual(range(peers.length));
          expect(groups.every((group) => group.length > 1)).toBe(true);
          for (const counts of [() => true, (p) => p.isolated, (p) => p.goalSetter]) {
            const [least, most] = extent(groups, (group) => group.filter(counts).length);
            expect(most! - least!).toBeLessThanOrEqual(1);
          }
        },
      ),
      { seed: 6 },
    );
  });
});
