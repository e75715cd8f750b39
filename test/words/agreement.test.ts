import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { max, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import Papa from 'papaparse';
import { sendDigests } from '../../server/actions/messages/digests.ts';
import { loadClass } from '../../server/actions/published/load.ts';
import { DAY, HOUR, WEEK } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { addAssignment, comment, submit } from '../../server/demo/world/coursework.ts';
import {
  addTopic,
  changeAudience,
  deleteEntry,
  post,
} from '../../server/demo/world/discussions.ts';
import { enrol, idsWithRole } from '../../server/demo/world/roster.ts';
import { startStack } from '../support/stack.ts';
import { oracleOf } from './oracle.ts';

/** A generated course, with the cases on which two definitions could differ strewn over it. */
function randomWorld(seed) {
  const random = randomLcg(seed / 97);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const world = generateWorld({
    ...{ seed, students: 20, weeks: 6, daysIntoWeek: seed % 7, breakWeek: pick([null, 2, 3]) },
    ...{ plantedShare: 0.3, turnover: 0, coursework: false, groupSize: 0 },
  });
  const { course, cast, users, planted } = world;
  const now = Date.now();
  const everyone = idsWithRole(course, 'student');
  const ids = everyone.filter((id) => !planted.some(({ studentId }) => studentId === id));
  const entries = [...course.topics.values()]
    .filter(({ anonymous }) => !anonymous)
    .flatMap((topic) => [...topic.entries.values()].map((entry) => ({ topic, entry })));
  const cases = [
    (topic, entry) => deleteEntry(topic, entry.id),
    (topic, _, reply) => deleteEntry(topic, post(topic, reply).id),
    (topic, _, reply) => post(topic, { ...reply, mentionIds: [pick(everyone)] }),
    (topic, _, reply) => post(topic, { ...reply, mentionIds: everyone.slice(0, pick([5, 6, 20])) }),
    (topic, entry, reply) =>
      post(topic, {
        ...reply,
        parentId: null,
        text: `@${users.get(entry.authorId).name}, well put.`,
      }),
    (topic, _, reply) => post(topic, { ...reply, text: `@${users.get(pick(ids)).name}, and you?` }),
    (topic, _, reply) => {
      const staff = post(topic, { ...reply, authorId: cast.teacher });
      if (random() < 0.5) post(topic, { ...reply, parentId: staff.id, at: reply.at + 1000 });
    },
  ];
  for (const act of range(6).flatMap(() => cases)) {
    const { topic, entry } = pick(entries.filter(({ entry }) => entry.createdAt < now - 2 * HOUR));
    act(topic, entry, {
      authorId: pick(ids),
      text: 'Indeed.',
      parentId: entry.id,
      at: entry.createdAt + HOUR,
    });
  }
  for (const locked of [false, false, true]) {
    const at = now - DAY;
    const topic = addTopic(course, 'A question', {
      authorId: pick(ids),
      text: 'Why?',
      createdAt: at,
    });
    deleteEntry(topic, post(topic, { authorId: pick(ids), text: 'Because.', at: at + HOUR }).id);
    changeAudience(topic, { locked });
  }
  for (const peerReviews of ['named', 'anonymous']) {
    const essay = addAssignment(course, 'Essay', { peerReviews, createdAt: now - 4 * WEEK });
    for (const ownerId of ids.slice(0, 5)) {
      submit(essay, ownerId, { at: now - 3 * WEEK });
      const authorId = pick(everyone.filter((id) => id !== ownerId));
      comment(essay, {
        ownerId,
        authorId,
        text: 'Clear.',
        at: now - Math.ceil(random() * 20) * DAY,
      });
    }
  }
  enrol(course, ids[0], 'ta');
  return world;
}

let stack;
beforeAll(async () => (stack = await startStack({ sample: { students: 2, weeks: 1 } })));
afterAll(() => stack?.stop());

describe.each([1, 3, 5])('random course %i', (seed) => {
  let campus, teacher, oracle, ids, overall, summaries, asOf, csv;
  const weeklyOf = (id) =>
    overall.calendar.weeks.map(
      ({ from, to }) =>
        [...oracle.givenBy(id), ...oracle.receivedBy(id)].filter(({ at }) => from <= at && at < to)
          .length,
    );
  const connectedIn = (week) => ids.filter((id) => weeklyOf(id)[week] > 0).length;

  beforeAll(async () => {
    const world = randomWorld(seed);
    campus = await stack.addCampus({ world, behaviour: { throttleStatus: null } });
    teacher = await campus.connect();
    await campus.launch(world.cast.limitedTa);
    oracle = oracleOf(world);
    ids = idsWithRole(world.course, 'student');
    const published = await loadClass(await campus.settled());
    ({
      overall,
      summaries,
      course: { asOf },
    } = published);
    const { data } = Papa.parse((await teacher.get('/everyone.csv')).html.trim(), { header: true });
    csv = new Map(data.map((row) => [row['Canvas id'], row]));
  });

  test('Everyone, its export and each profile count the same posts and exchanges', async () => {
    const { document } = await teacher.get('/everyone');
    expect([...csv.keys()].sort()).toEqual(ids.toSorted());
    for (const id of ids) {
      const counts = [oracle.postsBy(id), oracle.givenBy(id), oracle.receivedBy(id)].map(
        ({ length }) => String(length),
      );
      const row = document.querySelector(`a[href="/students/${id}"]`).closest('tr');
      const cells = [...row.querySelectorAll('.number')].map(({ textContent }) => textContent);
      expect(cells.slice(1, 4)).toEqual(counts);
      expect(row.querySelector('.sparkline').textContent).toMatch(`: ${weeklyOf(id).join(', ')}`);
      expect(
        ['Posts', 'Answers given', 'Answers received'].map((name) => csv.get(id)[name]),
      ).toEqual(counts);

      const { text } = await teacher.get(`/students/${id}`);
      const waiting = oracle.waiting.filter(({ authorId }) => authorId === id).length;
      expect(text).toContain(`Posts: ${counts[0]} `);
      expect(Number(/Waiting for a classmate’s answer: (\d+)/.exec(text)?.[1] ?? 0)).toBe(waiting);
    }
  });

  test('This week and the class map tell of the same weeks, and only named pairs are ties', async () => {
    const { weeks } = overall.calendar;
    expect(weeks.slice(1).map(({ from }) => from)).toEqual(weeks.slice(0, -1).map(({ to }) => to));
    const last = weeks.findLastIndex(({ to, isBreak }) => to <= asOf && !isBreak);
    expect((await teacher.get('/this-week')).text).toContain(
      `${connectedIn(last)} of 20 students had an exchange`,
    );
    for (const [week, { from, to }] of weeks.entries()) {
      const pairs = oracle.exchanges
        .filter((exchange) => exchange.to !== null && from <= exchange.at && exchange.at < to)
        .map((exchange) => [exchange.from, exchange.to].sort().join());
      expect((await teacher.get(`/class-map?period=week-${week + 1}`)).text).toContain(
        `${connectedIn(week)} of 20 students had an exchange, in ${new Set(pairs).size} pair`,
      );
    }
  });

  test('This week lists the waiting posts of the last 14 days of class', async () => {
    const links = [];
    for (let path = '/this-week/waiting'; path;) {
      const { document } = await teacher.get(path);
      links.push(...document.querySelectorAll('.waiting .hint a[href*="discussion_topics"]'));
      const turns = [...document.querySelectorAll('.paging a')];
      path = turns.find((link) => link.textContent === 'Next')?.getAttribute('href');
    }
    const pausedSince = (at) =>
      overall.calendar.breaks.reduce(
        (total, { from, to }) => total + Math.max(0, Math.min(to, asOf) - Math.max(from, at)),
        0,
      );
    const fresh = oracle.waiting.filter(
      ({ createdAt }) => asOf - createdAt - pausedSince(createdAt) < 14 * DAY,
    );
    expect(fresh.length).toBeGreaterThanOrEqual(2);
    expect([...links].map((link) => /\d+$/.exec(link.getAttribute('href'))[0]).sort()).toEqual(
      fresh.map(({ id, topic }) => id ?? topic.id).sort(),
    );
  });

  test('every flag’s reason is true, and the list, the export and the digests give the same one', async () => {
    expect(overall.order.length).toBeGreaterThan(0);
    for (const id of overall.order) {
      const posts = oracle.postsBy(id);
      for (const { kind, reason } of summaries.get(id).flags) {
        const counted = posts.slice(-Number(/(\d+) posts?/.exec(reason)?.[1] ?? 0));
        const noneSince = (exchanges) =>
          (max(exchanges, ({ at }) => at) ?? 0) < counted[0].createdAt;
        const days = Number(/(\d+) days/.exec(reason)?.[1]);
        const holds = {
          'never-posted': () => posts.length === 0,
          'not-started': () => posts.length === 0,
          slipping: () => !posts.some(({ createdAt }) => asOf - createdAt < days * DAY),
          fading: () => posts.every(({ createdAt }) => asOf - createdAt >= days * DAY),
          unanswered: () => !counted.some(oracle.isAnswered) && noneSince(oracle.receivedBy(id)),
          'answers-nobody': () => noneSince(oracle.givenBy(id)),
          'one-tie': () => {
            const recent = [...oracle.givenBy(id), ...oracle.receivedBy(id)].filter(
              ({ at }) => asOf - at <= days * DAY,
            );
            return new Set(recent.flatMap(({ from, to }) => [from, to])).size === 2;
          },
        };
        expect([reason, holds[kind]()]).toEqual([reason, true]);
        if (/any of their|None of their \d|after \d/.test(reason))
          expect(reason).toMatch(` ${posts.length} post`);
        expect(csv.get(id).Reasons).toContain(reason);
      }
    }

    const stored = await campus.settled();
    await sendDigests(
      stack.config,
      campus.school,
      { ...stored, settings: { ...stored.settings, staffDigest: true } },
      'w',
    );
    for (const readerId of [campus.cast.teacher, campus.cast.limitedTa]) {
      const { document } = await (await campus.launch(readerId)).get('/this-week');
      const listed = [...document.querySelectorAll('.entry')].map(
        (entry) =>
          `- ${entry.querySelector('h3').textContent}: ${entry.querySelector('.reasons li').textContent}`,
      );
      const digest = campus.world.conversations.find(
        ({ participantIds }) =>
          participantIds.every((id) => [readerId, campus.cast.teacher].includes(id)) &&
          participantIds.includes(readerId),
      );
      expect(digest?.messages[0].body.match(/^- .*/gm) ?? []).toEqual(listed);
    }
  });
});
