import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import Papa from 'papaparse';
import { DAY } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { addTopic, post } from '../../server/demo/world/discussions.ts';
import { enrolmentsOf, idsWithRole } from '../../server/demo/world/roster.ts';
import { reminderPath } from '../../server/pages/messages/reminders.ts';
import { Courses } from '../../server/store/courses.ts';
import { openChromium, openKith, violationsIn } from '../support/browser.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { formIn } from '../support/tab.ts';
import { complicate, countFromWorld, weeklyTopics } from './world.ts';

let stack, teacher, ta, limitedTa, weeks, studentIds, ownIds, forOthers;

beforeAll(async () => {
  const world = generateWorld({
    ...{ students: 24, weeks: 6, daysIntoWeek: 3, coursework: false },
    ...{ silentGroup: true, turnover: 0.1, plantedShare: 0.25 },
  });
  const { course, cast } = world;
  complicate(course, cast.teacher, 1);
  weeks = weeklyTopics(course);
  studentIds = idsWithRole(course, 'student');
  const sectionOf = (id) => enrolmentsOf(course, id)[0].sectionId;
  ownIds = studentIds.filter((id) => sectionOf(id) === sectionOf(cast.limitedTa));
  const createdAt = world.clock.now() - 30 * DAY;
  const sectionIds = [course.sections[1].id];
  forOthers = addTopic(course, 'Other section only', {
    authorId: cast.teacher,
    createdAt,
    sectionIds,
  });
  const help = addTopic(course, 'Help', { authorId: cast.teacher, createdAt });
  ['When is the midterm exam?', 'What do you think?', 'Is the midterm exam online?'].forEach(
    (text, index) => post(help, { authorId: ownIds[index], text, at: world.clock.now() - 1000 }),
  );
  stack = await startStack({ world, behaviour: { throttleStatus: null } });
  teacher = await stack.connect();
  [ta, limitedTa] = [await stack.launch(cast.ta), await stack.launch(cast.limitedTa)];
});

afterAll(() => stack?.stop());
restoreBeforeEach(() => stack);

const all = (root, selector) => [...root.querySelectorAll(selector)];
const textOf = (element) => element.textContent.replace(/\s+/g, ' ').trim();
const idsIn = ({ document }, selector) =>
  all(document, `${selector} a[href^="/students/"]`).map((link) => link.href.split(/[/?]/)[2]);
const thisWeeks = () => `/discussions/${weeks.at(-1).id}`;

/** Posts the form of the first button whose text starts so, as a browser would. */
function press(tab, root, label, more = {}) {
  const button = all(root, 'form button').find((each) => textOf(each).startsWith(label));
  const form = button.closest('form');
  const controls = [...all(form, 'input, textarea'), button].filter(({ name }) => name);
  const fields = controls.map((each) => [each.name, each.getAttribute('value') ?? each.value]);
  return tab.post(form.getAttribute('action'), [...Object.entries(more), ...fields]);
}

const confirmRule = async () =>
  press(teacher, (await teacher.get('/this-week')).document, 'Confirm the rule');

function countedIn(root, ids) {
  const now = stack.world.clock.now();
  return ids.map((id) => ({ id, ...countFromWorld(root, id, now) }));
}

const owingFirstPost = (ids) =>
  countedIn(weeks.at(-1), ids)
    .filter(({ status, firstPostAt }) => status !== 'exempt' && firstPostAt === null)
    .map(({ id }) => id);

test('nobody is held to a proposed rule until it is confirmed, and then at once', async () => {
  const before = await teacher.get('/this-week');
  expect(before.text).toMatch(/seem to ask for a first post by \w+day, and 2 replies by \w+day/);
  expect(before.text).not.toMatch(/Remind|also replied/);
  expect((await teacher.get(`/discussions/${weeks[2].id}`)).text).not.toMatch(/Missing|Short/);
  expect((await limitedTa.get('/this-week')).text).not.toContain('Confirm the rule');
  expect((await confirmRule()).text).toMatch(
    /\d+ of \d+ have posted, \d+ ha\w+ also replied twice/,
  );
  expect((await press(teacher, before.document, 'No rule')).text).toContain('Nothing was saved');
});

test("the file, the grid and the headline equal a count from the world, in each reader's sections", async () => {
  await confirmRule();
  const marks = { 'on-time': 'met', late: 'late', due: 'due', exempt: 'exempt' };
  for (const [tab, ids] of [
    [teacher, studentIds],
    [limitedTa, ownIds],
  ]) {
    const grid = await tab.get('/discussions/students');
    expect(idsIn(grid, '.term').sort()).toEqual(ids.toSorted());
    const paths = all(grid.document, '.term thead th').map((th) => th.querySelector('a')?.href);
    for (const root of weeks) {
      const path = `/discussions/${root.id}`;
      const expected = countedIn(root, ids);
      const csv = (await tab.get(`${path}/students.csv`)).html;
      const rows = Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
      expect(rows).toHaveLength(ids.length);
      for (const { id, status, firstPostAt, replies, received, words } of expected) {
        const row = rows.find((each) => each['Canvas id'] === id);
        expect([!!row['First post'], +row.Replies, +row['Replies received'], +row.Words]).toEqual([
          ...[firstPostAt !== null, replies, received, words],
        ]);
        const line = grid.document.querySelector(`.term a[href="/students/${id}"]`).closest('tr');
        const [, style] = line.children[paths.indexOf(path)].firstChild.className.split(' ');
        expect(style).toBe(marks[status] ?? (firstPostAt === null ? 'missed' : 'short'));
      }
      const held = expected.filter(({ status }) => status !== 'exempt');
      const posted = held.filter(({ firstPostAt }) => firstPostAt !== null);
      expect((await tab.get(path)).text).toContain(`${posted.length} of ${held.length} ha`);
    }
    const { document } = await tab.get('/this-week');
    const owing = await tab.get(document.querySelector('.steps a').href);
    expect(idsIn(owing, '.discussion-grid').sort()).toEqual(owingFirstPost(ids).sort());
  }
});

test("a limited TA meets no other section's discussion", async () => {
  expect((await teacher.get('/discussions')).text).toContain(forOthers.title);
  expect((await limitedTa.get('/discussions')).text).not.toContain(forOthers.title);
  expect((await limitedTa.get(`/discussions/${forOthers.id}`)).status).toBe(404);
});

test('a designer sees the prompts, and no student', async () => {
  const { landing } = await stack.launch(stack.cast.designer);
  expect(landing.text).toMatch(/Week 1: .* \d+ of \d+ \d+% \d\.\d \d+ (hours|days)/);
  for (const id of studentIds) expect(landing.html).not.toContain(stack.world.users.get(id).name);
  expect(all(landing.document, 'main a')).toEqual([]);
});

test("a discussion's own requirement replaces the rule, and a wrong one is refused", async () => {
  await confirmRule();
  const own = { choice: 'own', replies: '3', firstPostDue: '2090-01-02T10:00', back: thisWeeks() };
  const save = (more) => teacher.post(`${thisWeeks()}/requirement`, { ...own, ...more });
  expect((await save({ repliesDue: '2090-01-01T10:00' })).text).toContain('before the first post');
  expect((await save({ replies: '-1' })).text).toContain('Ask for 0 to 10 replies');
  expect((await save({ repliesDue: 'soon' })).text).toContain('"soon" is not a time');
  expect((await save({})).text).toContain('also replied 3 times');
  expect((await save({ choice: 'none' })).text).toContain('Nothing is required here');
  expect((await save({ choice: 'rule' })).text).toContain('also replied twice');
  expect((await Courses.findOne().lean()).settings.ownRequirements).toEqual([]);
});

test("a stale form reverses nobody's requirement", async () => {
  await confirmRule();
  const settings = async () => (await stack.stored()).settings;
  const rule = (await teacher.get('/discussions/requirements')).document;
  const own = (await teacher.get(`${thisWeeks()}/requirement`)).document;
  const drawnIn = (document) => document.querySelector('[name=drawn]').getAttribute('value');
  const { requirementRule } = await settings();

  await ta.post(`${thisWeeks()}/requirement`, { choice: 'none' });
  const saveOwn = (more) =>
    teacher.post(`${thisWeeks()}/requirement`, { drawn: drawnIn(own), replies: '3', ...more });
  await saveOwn({ choice: 'rule' });
  expect((await saveOwn({ choice: 'own' })).text).toContain('else chose to require nothing');
  expect((await settings()).ownRequirements).toMatchObject([{ required: false }]);

  await ta.post('/discussions/requirements', { choice: 'none' });
  const saveRule = (more) =>
    teacher.post('/discussions/requirements', {
      ...{ drawn: drawnIn(rule), choice: 'rule', ...requirementRule, ...more },
    });
  await saveRule({});
  expect((await saveRule({ replies: '5' })).text).toContain('else chose to use no rule');
  expect((await settings()).requirementRule).toBeNull();
});

test('"Act as user" is offered no message or reminder', async () => {
  await confirmRule();
  const acting = await stack.launch(stack.cast.teacher, { realUserId: stack.cast.admin });
  for (const path of ['/this-week', '/everyone', `/students/${studentIds[0]}`, thisWeeks()]) {
    expect((await teacher.get(path)).html).toContain('/messages/new');
    expect((await acting.get(path)).html).not.toContain('/messages/new');
  }
  expect((await acting.get(`/messages/new?to=${studentIds[0]}`)).text).toContain('Nothing can be');
});

test('a typed reminder keeps its words when one more student comes to owe it', async () => {
  await confirmRule();
  const [newcomer, ...others] = owingFirstPost(studentIds);
  const path = reminderPath(weeks.at(-1).id, 'first-post', '/this-week');
  const form = formIn(await teacher.get(path), '/messages');
  // One of them has left the course since.
  form.set('to', [...others, '987654'].join(' '));
  form.set('body', 'My own words');
  await teacher.post('/messages/draft', form);
  const again = formIn(await teacher.get(path), '/messages');
  expect(again.get('body')).toBe('My own words');
  expect(again.getAll('to').join(' ').split(' ').sort()).toEqual([newcomer, ...others].sort());
});

test('reminders to two sections keep their own words, and still reach each student once', async () => {
  await confirmRule();
  const path = reminderPath(weeks.at(-1).id, 'first-post', '/this-week');
  const formFor = async (section) => {
    await teacher.post('/filter', { filter: section ? `section-${section.id}` : '' });
    return formIn(await teacher.get(path), '/messages');
  };
  const recipientsIn = (form) => form.getAll('to').join(' ').split(' ').sort();
  const [a, b] = stack.course.sections;
  const [forA, forB] = [await formFor(a), await formFor(b)];
  forA.set('body', 'Words for A');
  await teacher.post('/messages/draft', forA);
  forB.set('body', 'Words for B');
  expect((await teacher.post('/messages', forB)).text).toContain('Reminder sent to');
  expect((await formFor(a)).get('body')).toBe('Words for A');

  const rest = owingFirstPost(studentIds).filter((id) => !recipientsIn(forB).includes(id));
  expect(recipientsIn(await formFor(null))).toEqual(rest.sort());
});

test('the editor names no discussion of another section to a section-limited TA', async () => {
  const offeredTo = async (id) =>
    (await stack.launch(id, { placement: 'editor_button' })).landing.text;
  expect(await offeredTo(stack.cast.teacher)).toContain(forOthers.title);
  const limited = await offeredTo(stack.cast.limitedTa);
  expect(limited).toContain(weeks.at(-1).title);
  expect(limited).not.toContain(forOthers.title);
});

test('a draft opens while Canvas has yet to confirm its links, and the preview brings them', async () => {
  await stack.sync('routine');
  await mongoose.connection.collection('confirmations').deleteMany({});
  stack.sim.behaviour.latencyMs = 1000;
  const page = await teacher.get(`/messages/new?to=${stack.ordinaryIds[0]}`);
  stack.sim.behaviour.latencyMs = 0;
  expect(page.document.querySelector('.letter-preview').getAttribute('hx-trigger')).toMatch(/load/);
  expect(textOf(page.document.querySelector('#letter'))).not.toContain('P.S.');
  expect((await teacher.post('/messages/preview', formIn(page, '/messages'))).html).toMatch(
    /P\.S\.[^]*discussion_topics/,
  );
});

test("links to posts and to SpeedGrader lead to the reader's own host, in the file too", async () => {
  const alias = 'https://learn.example.edu';
  const tab = await stack.launch(stack.cast.teacher);
  await mongoose.connection
    .collection('sessions')
    .findOneAndUpdate({}, { $set: { 'session.canvasOrigin': alias } }, { sort: { expiresAt: -1 } });
  const { studentId } = stack.planted.find(({ kind }) => kind === 'unanswered');
  for (const [path, offered] of [
    [`/students/${studentId}`, 'Reply to their post'],
    [`/messages/new?to=${studentId}`, 'Reply to their post first'],
    [thisWeeks(), 'SpeedGrader'],
  ]) {
    const { document, text } = await tab.get(path);
    expect(text).toContain(offered);
    const origins = all(document, 'a[href*="/courses/"]').map(({ href }) => new URL(href).origin);
    expect(new Set(origins)).toEqual(new Set([alias]));
  }
  const csv = (await tab.get(`${thisWeeks()}/students.csv`)).html;
  expect([csv.includes(alias), csv.includes(stack.sim.url)]).toEqual([true, false]);
});

test('alike questions are quoted together, and an empty one is not', async () => {
  const page = await limitedTa.get('/this-week/questions');
  const [first] = all(page.document, '.alike').filter((each) => /midterm/.test(each.textContent));
  expect(all(first, '.question').map(textOf)).toEqual([
    '“When is the midterm exam?”',
    '“Is the midterm exam online?”',
  ]);
  expect(page.text).not.toContain('“What do you think?”');
});

test('each kind of flag leads to as many students as it counts', async () => {
  const chips = all((await teacher.get('/this-week')).document, '.kinds [class^="flag-"]');
  expect(chips.length).toBeGreaterThan(3);
  for (const chip of chips) {
    const { document } = await teacher.get(chip.href);
    expect(all(document, `.entries .badge.${chip.className}`)).toHaveLength(
      Number(chip.querySelector('strong').textContent),
    );
  }
});

test('the newly reconnected come first, on This week and on Everyone', async () => {
  const back = stack.ordinaryIds[0];
  const mark = (student, kind) => teacher.post('/follow-ups', { student, kind, key: randomUUID() });
  await mark(back, 'contacted');
  await mongoose.connection.collection('followUps').updateMany({}, { $inc: { at: -13 * DAY } });
  for (const id of stack.ordinaryIds.slice(1, 7)) await mark(id, 'snoozed');
  const week = await teacher.get('/this-week');
  expect(idsIn(week, '[aria-labelledby="followed-up"]')[0]).toBe(back);
  expect(idsIn(await teacher.get('/everyone?show=followed-up'), '.roster')[0]).toBe(back);
});

describe("the team's queue", () => {
  test('a student is taken once, is under Mine, and leaves it when marked', async () => {
    const [seenByTa, seenByTeacher] = [await ta.get('/this-week'), await teacher.get('/this-week')];
    const [id] = idsIn(seenByTa, '.entry h3');
    await press(ta, seenByTa.document.querySelector('.entry'), 'Take');
    const late = await press(teacher, seenByTeacher.document.querySelector('.entry'), 'Take');
    expect(late.text).toContain(`This has gone to ${stack.world.users.get(stack.cast.ta).name}`);
    expect(idsIn(await teacher.get('/this-week?show=mine'), '.entry h3')).toEqual([]);
    const mine = await ta.get('/this-week?show=mine');
    expect(idsIn(mine, '.entry h3')).toEqual([id]);
    expect(idsIn(await press(ta, mine.document, 'Mark contacted'), '.entry h3')).toEqual([]);
  });

  test('a post goes only to someone who may see it, and leaves the list when done', async () => {
    const { document } = await teacher.get('/this-week/waiting');
    const postBy = (isOwn) =>
      all(document, '.waiting').find(
        (each) => ownIds.includes(each.querySelector('.person a').href.split('/')[2]) === isOwn,
      );
    const hand = (item) =>
      press(teacher, item.querySelector('.assign').parentNode, 'Assign', {
        assignee: stack.cast.limitedTa,
      });
    expect((await hand(postBy(false))).text).toContain('who can see this student');
    expect((await press(limitedTa, postBy(false), 'Done')).status).toBe(404);
    await hand(postBy(true));
    const mine = await limitedTa.get('/this-week/waiting?show=mine');
    const [, count] = /Waiting \((\d+)\) Mine \(1\) Done \(0\)/.exec(mine.text);
    const done = await press(limitedTa, mine.document, 'Done');
    expect(done.text).toContain(`Waiting (${count - 1}) Mine (0) Done (1)`);
    expect((await press(limitedTa, done.document, 'Undo')).text).toContain('Mine (1) Done (0)');
  });

  test('a silent group shows that its members were messaged, and can be marked', async () => {
    const groupIn = ({ document }) => document.querySelector('.entries .flag-group')?.closest('li');
    const link = groupIn(await teacher.get('/this-week')).querySelector('a');
    const sent = await press(teacher, (await teacher.get(link.href)).document, 'Send');
    expect(textOf(groupIn(sent))).toMatch(/(\d) of \1 members messaged, last on/);
    expect(groupIn(await press(teacher, groupIn(sent), 'Done'))).toBeUndefined();
    expect(textOf(groupIn(await ta.get('/this-week?show=groups')))).toMatch(/Done By \w+/);
  });
});

test('from launch, three clicks remind everyone who owes a first post, once each', async () => {
  const owing = owingFirstPost(studentIds);
  expect(owing.length).toBeGreaterThan(3);
  const context = await openChromium({ viewport: { width: 390, height: 844 } });
  try {
    const page = await context.newPage();
    const kith = await openKith(page, stack, stack.cast.teacher);
    await kith.getByRole('button', { name: 'Confirm the rule' }).click();
    const remind = kith.getByRole('link', {
      name: `Remind the ${owing.length} who have not posted`,
    });
    const stale = await teacher.get(await remind.getAttribute('href'));
    expect(await violationsIn(page)).toEqual([]);
    await remind.click();
    await kith.getByRole('button', { name: /^Send/ }).dblclick();
    await kith.getByText('Reminded', { exact: true }).waitFor();
    await press(teacher, stale.document, 'Send');
  } finally {
    await context.close();
  }
  const recipients = stack.world.conversations.flatMap(({ participantIds, messages }) =>
    messages.map(() => participantIds[1]),
  );
  expect(recipients.sort()).toEqual(owing.sort());
});
