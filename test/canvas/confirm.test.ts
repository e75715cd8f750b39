import { afterAll, beforeAll, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { currentCards } from '../../server/actions/suggestions/current-cards.ts';
import { MINUTE } from '../../server/course/time.ts';
import {
  addTopic,
  changeAudience,
  deleteEntry,
  editEntry,
  post,
} from '../../server/demo/world/discussions.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

let stack: Stack;
const confirmations = () => mongoose.connection.collection('confirmations');

beforeAll(async () => {
  stack = await startStack({ sample: { students: 20, weeks: 2, groupSize: 0, coursework: false } });
  await stack.connect();
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

/** A sync that finds nothing, after which no process or row remembers a confirmation of the last five minutes. */
async function later() {
  await stack.sync('routine');
  await confirmations().updateMany({}, { $inc: { at: -5 * MINUTE } });
  stack.sim.resetCounters();
}

async function cardsOf(ids = idsWithRole(stack.course, 'student'), patience = 5000) {
  const context = { config: stack.config, stored: await stack.stored(), now: Date.now(), patience };
  return [...(await currentCards(context, ids)).values()].flat();
}

/** A card that quotes an entry, and that entry's topic. */
async function quoted() {
  const topics = [...stack.course.topics.values()];
  const card = (await cardsOf()).find(({ id }) => topics.some(({ entries }) => entries.has(id)))!;
  return { card, topic: topics.find(({ entries }) => entries.has(card.id))! };
}

test('a class shares its requests, whether it comes at once or one by one, and no text is stored', async () => {
  await later();
  const cards = await cardsOf();
  const atOnce = stack.sim.counters.requests.length;
  expect(cards.length).toBeGreaterThan(50);
  expect(atOnce).toBeLessThanOrEqual(3 + 2 * stack.course.topics.size);
  await cardsOf();
  expect(stack.sim.counters.requests).toHaveLength(atOnce);

  await later();
  for (const id of idsWithRole(stack.course, 'student')) await cardsOf([id]);
  expect(stack.sim.counters.requests).toHaveLength(atOnce);
  const stored = JSON.stringify(await confirmations().find().toArray());
  expect(cards.filter(({ excerpt }) => stored.includes(excerpt.slice(0, 20)))).toEqual([]);
});

test('a process that remembers nothing takes the stored answers, and asks Canvas nothing', async () => {
  await later();
  const cards = await cardsOf();
  // Its memory goes with the generation.
  await stack.sync('routine');
  stack.sim.resetCounters();
  expect([await cardsOf(), stack.sim.counters.requests]).toEqual([cards, []]);
});

test('an edit or a deletion leaves the cards at once, and the edit returns with the sync', async () => {
  const { card, topic } = await quoted();
  await later();
  editEntry(topic, card.id, 'On second thoughts, no.');
  const excerpts = async () =>
    (await cardsOf()).filter(({ id }) => id === card.id).map(({ excerpt }) => excerpt);
  expect(await excerpts()).toEqual([]);
  await stack.sync('routine');
  expect(await excerpts()).toContain('On second thoughts, no.');

  await later();
  deleteEntry(topic, card.id);
  expect(await excerpts()).toEqual([]);
});

test('an unpublished topic leaves the cards, and a sync is started', async () => {
  const { topic } = await quoted();
  await later();
  const { generation } = await stack.stored();
  changeAudience(topic, { published: false });
  expect((await cardsOf()).filter(({ title }) => title === topic.title)).toEqual([]);
  expect((await stack.settled()).generation!.routineAt).toBeGreaterThan(generation!.routineAt);
});

test('while Canvas is down, the page quotes nothing and says why', async () => {
  const tab = await stack.launch(stack.ordinaryIds[0]!);
  await later();
  stack.sim.behaviour.fault = () => '5xx';
  const { text, html } = await tab.get('/student');
  expect(text).toContain('Checking with Canvas');
  expect([tab.landing.html, html].map((each) => each.includes('data-card'))).toEqual([true, false]);
});

test('links lead to the host on which the reader is logged in', async () => {
  await later();
  const [student, teacher] = [
    await stack.launch(stack.ordinaryIds[0]!),
    await stack.launch(stack.cast.teacher),
  ];
  const alias = 'https://learn.example.edu';
  await mongoose.connection
    .collection('sessions')
    .updateMany({}, { $set: { 'session.canvasOrigin': alias } });
  for (const page of [
    await student.get('/student'),
    await teacher.get(`/students/${stack.ordinaryIds[0]}`),
  ]) {
    const origins = [...page.html.matchAll(/href="(http[^"]*discussion_topics[^"]*)"/g)].map(
      ([, url]) => new URL(url!).origin,
    );
    expect(new Set(origins)).toEqual(new Set([alias]));
  }
});

test('This week tells the teacher of a setting that prevents replies, and of a topic that fails', async () => {
  addTopic(stack.course, 'Flat', { threaded: false });
  post(addTopic(stack.course, 'Broken'), { authorId: stack.cast.teacher, text: 'Unreadable' });
  stack.sim.behaviour.alter = (body) => (JSON.stringify(body).includes('Unreadable') ? {} : body);
  await stack.sync('routine');
  const { text } = await (await stack.launch(stack.cast.teacher)).get('/this-week');
  expect(text).toMatch(/Nobody can answer a post in “Flat”.*Disallow threaded replies/);
  expect(text).toContain('Canvas did not send the posts in “Broken” properly');
});
