import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { decodeJwt } from 'jose';
import mongoose from 'mongoose';
import { noteArrival } from '../../server/actions/access/arrivals.ts';
import { DAY, HOUR, MINUTE } from '../../server/course/time.ts';
import { mayOpen, mayRead } from '../../server/demo/world/access.ts';
import { copyCourse } from '../../server/demo/world/copy-course.ts';
import {
  addTopic,
  changeAudience,
  deleteEntry,
  deleteTopic,
  editEntry,
  post,
} from '../../server/demo/world/discussions.ts';
import { addGroupSet, addSection, enrol, idsWithRole } from '../../server/demo/world/roster.ts';
import { addUser, userOf } from '../../server/demo/world/world.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { addWeek, requireReplies, TITLE } from './week.ts';

const sample = {
  students: 14,
  weeks: 1,
  coursework: false,
  groupSize: 0,
  plantedShare: 0,
  turnover: 0,
};
let stack, week, ids;

beforeAll(async () => {
  stack = await startStack({ sample });
  ids = stack.ordinaryIds;
  week = addWeek(stack);
  await stack.connect();
  await requireReplies(stack, week.topic);
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);
afterEach(() => jest.restoreAllMocks());

const textIn = ({ document }, selector) =>
  document.querySelector(selector)?.textContent.replace(/\s+/g, ' ').trim();

async function hasWritten(tab, { document }, more = '') {
  const [topics, written] = ['topics', 'written'].map((name) =>
    document.querySelector('#live').getAttribute(`data-${name}`),
  );
  return JSON.parse(
    (await tab.get(`/student/latest?topics=${topics}&written=${written}${more}`)).html,
  ).changed;
}

test('someone who has not posted is asked to, and sees their post counted before any sync', async () => {
  const tab = await stack.launch(ids.at(-1));
  expect(textIn(tab.landing, '#standing')).toMatch(
    new RegExp(`${TITLE} not posted yet 0 of 2 replies due \\w+day.* Start with your own post`),
  );
  expect(await hasWritten(tab, tab.landing)).toBe(false);
  post(week.topic, { authorId: ids.at(-1), text: 'Mine' });
  expect(await hasWritten(tab, tab.landing)).toBe(true);
  expect(textIn(await tab.get('/student'), '#standing')).toMatch(/posted ✓ 0 of 2 replies due/);
});

test('an answer is quoted in the student’s language, until they answer back', async () => {
  const tab = await stack.launch(ids[5], { claims: { locale: 'es-MX' } });
  const { document } = tab.landing;
  expect(document.documentElement.lang).toBe('es');
  expect(textIn(tab.landing, '#standing')).toMatch(/publicado ✓ 0 de 2 respuestas vence el/);
  expect(textIn(tab.landing, '#answers')).toContain(userOf(stack.world, ids[0]).name);
  expect(textIn(tab.landing, '#answers')).toMatch(/Imagen: my sketch Vídeo Contestar/);
  expect(document.querySelector('#answers a').href).toContain(`entry_id=${week.answer.id}`);
  post(week.topic, { authorId: ids[5], parentId: week.answer.id, text: 'Thanks' });
  await hasWritten(tab, tab.landing);
  expect((await tab.get('/student')).text).toMatch(/1 de 2 respuestas.*Ya contestaste/);
  expect((await tab.get('/student/activity')).html).toContain(',Publicaste,');
});

test('a launch waits only briefly for Canvas, and then holds its text until the answer comes', async () => {
  await stack.sync('routine');
  await mongoose.connection.collection('confirmations').deleteMany({});
  // Only the first requests are slow.
  stack.sim.behaviour.fault = () => {
    setTimeout(() => (stack.sim.behaviour.latencyMs = 0), 500);
    return null;
  };
  stack.sim.behaviour.latencyMs = 2500;
  const tab = await stack.launch(ids[2]);
  stack.sim.behaviour.fault = () => null;
  expect(tab.first.text).toContain('Checking with Canvas');
  expect(tab.first.text).not.toContain(TITLE);
  expect(tab.landing.text).toContain('Why is the east side');
});

test('a saved goal brings its post to the front at once, and takes it back when deleted', async () => {
  const tab = await stack.launch(ids[3]);
  const text = 'My goal is to learn how glaciers shape moraines.';
  const saved = await tab.post('/student/notes', { formKey: randomUUID(), text });
  expect(saved.document.querySelector('.suggestion [name=card]').value).toBe(week.entries[1].id);
  expect(textIn(saved, '.reason')).toContain('your goal');
  const note = saved.document.querySelector('[name=note]').value;
  expect(textIn(await tab.post('/student/notes/delete', { note }), '#cards')).not.toContain(
    'your goal',
  );
});

test('not even a saved goal leads a student to their only partner', async () => {
  const { id } = addUser(stack.world, 'Nadia Late');
  enrol(stack.course, id, 'student');
  const own = post(week.topic, { authorId: id, text: 'I looked at a fjord.' });
  post(week.topic, { authorId: ids[1], parentId: own.id, text: 'Which one?' });
  await stack.sync('routine');
  const text = 'My goal is to learn how glaciers shape moraines.';
  const tab = await stack.launch(id);
  const { document } = await tab.post('/student/notes', { formKey: randomUUID(), text });
  const cardIds = [...document.querySelectorAll('.suggestion [name=card]')].map((f) => f.value);
  expect(cardIds.length).toBeGreaterThan(2);
  expect(cardIds).not.toContain(week.entries[1].id);
});

test('an embed keeps to its discussion, also in a copy of the course where that is renamed', async () => {
  const editor = await stack.launch(stack.cast.teacher, { placement: 'editor_button' });
  expect((await editor.post('/deep-link', { discussion: 'unlisted', title: '' })).status).toBe(422);
  const embedOf = async (fields) => {
    const { document } = await editor.post('/deep-link', fields);
    const claims = decodeJwt(document.querySelector('[name=JWT]').value);
    return claims['https://purl.imsglobal.org/spec/lti-dl/claim/content_items'][0];
  };
  const embed = await embedOf({ discussion: week.topic.id, title: 'Here' });
  for (const each of [
    embed,
    await embedOf({ discussion: 'unlisted', title: TITLE.toUpperCase() }),
  ]) {
    const { landing } = await stack.launch(ids[4], { embed: each });
    const links = [...landing.document.querySelectorAll('a[data-card]')];
    expect(links.map((link) => link.getAttribute('data-topic'))).toEqual(
      Array(3).fill(week.topic.id),
    );
    expect(textIn(landing, '#standing')).toContain('0 of 2 replies');
  }
  expect((await stack.launch(stack.cast.teacher, { embed })).landing.text).toContain(
    'Here each student sees',
  );

  const copy = copyCourse(stack.course);
  const topic = [...copy.topics.values()].find(({ title }) => title === TITLE);
  topic.title = 'Week 9: Ice';
  for (const id of ids.slice(4, 6)) enrol(copy, id, 'student');
  post(topic, { authorId: ids[5], text: 'New this term' });
  await stack.connect({ courseId: copy.id });
  const { landing } = await stack.launch(ids[4], { embed, courseId: copy.id });
  expect(landing.text).toMatch(/Week 9: Ice not posted yet.*New this term/);
  expect(landing.text).not.toContain('east side');
});

test('a student who has changed groups keeps the post that they wrote in the first', async () => {
  const campus = await stack.addCampus({ sample: { ...sample, students: 4 } });
  const { course, cast } = campus;
  const [id, ...others] = idsWithRole(course, 'student');
  for (const topic of [...course.topics.values()]) deleteTopic(topic);
  addGroupSet(course, 'Teams', { A: [id], B: others });
  const groupSetId = course.groupSets.at(-1).id;
  const root = addTopic(course, TITLE, {
    authorId: cast.teacher,
    createdAt: Date.now() - DAY,
    groupSetId,
  });
  root.assigning.dueAt = Date.now() + DAY;
  const [first, second] = root.children;
  post(first, { authorId: id, text: 'Mine', at: Date.now() - HOUR });
  const theirs = post(second, { authorId: others[0], text: 'Theirs', at: Date.now() - HOUR });
  await campus.connect();
  first.group.memberIds.delete(id);
  second.group.memberIds.add(id);
  await campus.sync('full');

  const tab = await campus.launch(id);
  await campus.settled();
  post(second, { authorId: id, parentId: theirs.id, text: 'Hello' });
  expect(await hasWritten(tab, tab.landing)).toBe(true);
  expect(textIn(await tab.get('/student'), '#standing')).toMatch(/posted ✓ 1 reply/);
});

test('while a class arrives, a returning student is told at once, and a launch’s check waits', async () => {
  const { key } = await stack.stored();
  const [back, fresh] = [await stack.launch(ids.at(-1)), await stack.launch(ids[2])];
  noteArrival(key);
  const arrivals = setInterval(() => noteArrival(key), 20);
  const checked = jest.fn();
  const checking = hasWritten(fresh, fresh.landing).then(checked);
  post(week.topic, { authorId: ids.at(-1), text: 'Mine' });
  const isTold = await hasWritten(back, back.landing, '&back=1').finally(() =>
    clearInterval(arrivals),
  );
  expect([isTold, checked.mock.calls]).toEqual([true, []]);
  await checking;
  expect(checked.mock.calls).toEqual([[false]]);
});

test('a process that has shown the course has its new results loaded before the next page', async () => {
  const tab = await stack.launch(ids[2]);
  post(week.topic, { authorId: ids.at(-1), text: 'New' });
  await stack.sync('routine');
  const read = new Set();
  mongoose.set('debug', (collection) => read.add(collection));
  await tab.get('/student').finally(() => mongoose.set('debug', false));
  expect([read.has('sessions'), read.has('rebuildable.contents')]).toEqual([true, false]);
});

test('launches share their requests to Canvas, and later ones make none', async () => {
  await stack.sync('routine');
  await mongoose.connection.collection('confirmations').deleteMany({});
  stack.sim.resetCounters();
  await Promise.all(
    ids.slice(0, 10).map(async (id) => {
      const tab = await stack.launch(id);
      await hasWritten(tab, tab.landing);
    }),
  );
  const { length } = stack.sim.counters.requests;
  for (const id of ids.slice(0, 10)) await stack.launch(id);
  expect(length).toBeLessThan(30);
  expect(stack.sim.counters.requests).toHaveLength(length);
});

test('five minutes after any change in Canvas, up or down, no page shows what it hides', async () => {
  const campus = await stack.addCampus({ sample: { ...sample, students: 6 } });
  const { course, cast, sim } = campus;
  const students = idsWithRole(course, 'student');
  for (const topic of [...course.topics.values()]) deleteTopic(topic);
  const sections = ['One', 'Two'].map((name) => addSection(course, name));
  const moveTo = (id, sectionId) =>
    course.enrolments.get(id).forEach((each) => (each.sectionId = sectionId));
  students.forEach((id, place) => moveTo(id, sections[place < 4 ? 0 : 1]));
  addGroupSet(course, 'Teams', { A: students.slice(0, 3), B: students.slice(3) });
  const kinds = [
    {},
    {},
    { postFirst: true },
    { sectionIds: [sections[0]] },
    { groupSetId: course.groupSets.at(-1).id },
  ];
  const roots = kinds.map((kind, place) =>
    addTopic(course, `zt${place}x`, {
      authorId: cast.teacher,
      createdAt: Date.now() - DAY,
      ...kind,
    }),
  );
  const texts = [];
  const write = (topic, authorId, parentId = null) => {
    const text = `Is ze${texts.length}x the reason for it all?`;
    const entry = post(topic, {
      authorId,
      parentId,
      text,
      at: Date.now() - HOUR + 1000 * texts.length,
    });
    return texts.push({ topic, entry, text }) && entry;
  };
  for (const root of roots) {
    root.assigning.dueAt = Date.now() + DAY;
    for (const topic of root.children.length > 0 ? root.children : [root]) {
      const writers = students.filter(
        (id) => mayOpen(topic, id) && (topic.group?.memberIds.has(id) ?? true),
      );
      const [first] = writers.map((id) => write(topic, id));
      write(topic, writers[1], first.id);
    }
  }
  await campus.connect();
  const tabs = await Promise.all(students.map((id) => campus.launch(id)));
  await campus.settled();

  let onShow = [];
  const [a, b] = roots[4].children.map(({ group }) => group.memberIds);
  const pick = (list, number) => list[number % list.length];
  const aPost = (number) => pick(onShow.length > 0 ? onShow : texts, number);
  const changes = [
    (number) => deleteEntry(aPost(number).topic, aPost(number).entry.id),
    (number) => editEntry(aPost(number).topic, aPost(number).entry.id, 'Reworded'),
    (number) => deleteEntry(roots[2], pick([...roots[2].entries.keys()].slice(2, 6), number)),
    (number) => moveTo(pick(students.slice(0, 4), number), sections[1]),
    (number) => a.delete(students[number % 3]) && b.add(students[number % 3]),
    () => changeAudience(roots[0], { published: false }),
    () => changeAudience(roots[1], { onlyVisibleToOverrides: true }),
  ];
  const order = fc.shuffledSubarray(changes, { minLength: changes.length });
  const [[shuffled, numbers]] = fc.sample(fc.tuple(order, fc.array(fc.nat(), { minLength: 8 })), {
    numRuns: 1,
    seed: 17,
  });

  const realNow = Date.now;
  let ahead = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => realNow() + ahead);
  const check = async (paths) => {
    onShow = [];
    await Promise.all(
      tabs.map(async (tab, place) => {
        const id = students[place];
        for (const path of paths) {
          const { html, status } = await tab.get(path);
          expect(status).toBe(200);
          for (const [, number] of html.matchAll(/zt(\d)x/g))
            expect([path, number, mayOpen(roots[number], id)]).toEqual([path, number, true]);
          for (const [, number] of html.matchAll(/ze(\d+)x/g)) {
            const { topic, entry, text } = texts[number];
            const isVisible = mayRead(topic, id) && (topic.group?.memberIds.has(id) ?? true);
            expect([path, entry.text, entry.deleted, isVisible]).toEqual([path, text, false, true]);
            if (path === '/student') onShow.push(texts[number]);
          }
        }
      }),
    );
    return onShow.length;
  };
  const paths = [
    '/student',
    '/student/activity',
    ...roots.slice(2).map(({ id }) => `/student/discussions/${id}--`),
  ];
  expect(await check(paths)).toBeGreaterThan(10);
  for (const [step, change] of shuffled.entries()) {
    change(numbers[step]);
    if (step % 4 === 1) {
      sim.behaviour.fault = () => '5xx';
      ahead += 5 * MINUTE;
      expect(await check(paths.slice(0, 1))).toBe(0);
      sim.behaviour.fault = () => null;
    }
    ahead += 5 * MINUTE;
    expect(await check(paths)).toBeGreaterThan(0);
  }
});
