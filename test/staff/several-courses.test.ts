import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import Papa from 'papaparse';
import { loadClass } from '../../server/actions/published/load.ts';
import { loadOtherCourses } from '../../server/actions/published/other-courses.ts';
import { eraseStudent } from '../../server/actions/records/erase.ts';
import { discussionsOf } from '../../server/course/discussions.ts';
import { currentDiscussions, currentUntil } from '../../server/course/requirements.ts';
import { DAY, HOUR, WEEK } from '../../server/course/time.ts';
import { addSampleCourse, generateWorld } from '../../server/demo/sample/generate.ts';
import { drop, enrol, idsWithRole } from '../../server/demo/world/roster.ts';
import { addUser, userOf } from '../../server/demo/world/world.ts';
import { Courses, saveSettings } from '../../server/store/courses.ts';
import { savePreferences } from '../../server/store/entered/student-choices.ts';
import { updateSchool } from '../../server/store/schools.ts';
import { resumeSession } from '../../server/store/sessions.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

const small = { weeks: 3, coursework: false, groupSize: 0, turnover: 0 };
const NAME = '=HYPERLINK("x") <b>Cities</b>';

// Everyone launches in the seminar of 9, and reads there of the main course.
let stack: Stack;
let seminar;

beforeAll(async () => {
  const main = { students: 26, weeks: 6, plantedShare: 0.4, checkpoints: true, daysIntoWeek: 2 };
  const world = generateWorld({ ...small, ...main });
  seminar = addSampleCourse(world, { ...small, students: 9, seed: 2 });
  Object.assign(world.course, {
    name: NAME,
    term: { id: '7', name: '@Spring' },
    subAccount: { id: '8', name: 'Geography' },
  });
  Object.assign(seminar.course, { name: 'Seminar', term: world.course.term });
  const { teacher, limitedTa, designer } = world.cast;
  for (const id of [teacher, limitedTa, designer, idsWithRole(world.course, 'student')[0]])
    enrol(seminar.course, id, 'teacher');
  stack = await startStack({ world });
  await stack.connect();
  await stack.connect({ courseId: seminar.course.id });
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const inSeminar = (userId, more = {}) =>
  stack.launch(userId, { courseId: seminar.course.id, ...more });
const numberIn = (text, pattern) => Number(pattern.exec(text)?.[1] ?? 0);

async function lineOf(userId) {
  const { status, text } = await (await inSeminar(userId)).get('/other-courses');
  if (status === 204) return null;
  return {
    owing: numberIn(text, /(\d+) owes? posts/),
    attention: numberIn(text, /(\d+) needs? attention/),
    waiting: numberIn(text, /(\d+) posts? waiting/),
  };
}

async function pageOf(userId) {
  const { document, text } = await (await stack.launch(userId)).get('/this-week?show=all');
  const steps = document.querySelector('.steps').textContent;
  return {
    owing: numberIn(steps, /(\d+) ha\w+ not posted/) + numberIn(steps, /(\d+) ha\w+ posted but/),
    attention: document.querySelectorAll('.entry:not(.done)').length,
    waiting: numberIn(text, /All (\d+) of the waiting posts/),
  };
}

const changeStored = (changes) =>
  Courses.collection.updateOne({ canvasId: stack.course.id }, { $set: changes });

describe('the line for another course', () => {
  test('has the counts of that course’s own page, within each reader’s sections', async () => {
    const { teacher, limitedTa } = stack.cast;
    const [whole, limited] = [await pageOf(teacher), await pageOf(limitedTa)];
    expect(Math.min(...Object.values(limited))).toBeGreaterThan(0);
    expect(limited.owing).toBeLessThan(whole.owing);
    expect([await lineOf(teacher), await lineOf(limitedTa)]).toEqual([whole, limited]);
  });

  test('follows marks, the queue and opt-outs at once', async () => {
    const { cast, school } = stack;
    const stored = await stack.settled();
    const { overall, summaries } = await loadClass(stored);
    const before = await lineOf(cast.teacher);
    const tab = await stack.launch(cast.teacher);
    const [marked, optedOut] = overall.order.filter((id) => !summaries.get(id).longGone);
    await tab.post('/follow-ups', { student: marked, key: randomUUID(), kind: 'contacted' });
    const subjectId = overall.waitingThreads[0].id;
    await tab.post('/queue', { subject: 'post', subjectId, change: 'done' });
    await stack.settled();
    const student = { courseKey: stored.key, studentId: optedOut };
    await savePreferences(student, { optedOut: true });
    await updateSchool(school.id, { switches: { ...school.switches, optOutStopsFlags: true } });
    const after = [await lineOf(cast.teacher), await pageOf(cast.teacher)];

    const fewer = { ...before, attention: before.attention - 2, waiting: before.waiting - 1 };
    expect(after).toEqual([fewer, fewer]);
  });

  test('leaves out an erased student', async () => {
    const { overall, summaries } = await loadClass(await stack.settled());
    const studentId = overall.order.findLast((id) => !summaries.get(id).longGone);
    const held = () =>
      mongoose.connection
        .collection('rebuildable.workloads')
        .countDocuments({ 'flagged.id': studentId });
    expect(await held()).toBeGreaterThan(0);
    await eraseStudent(stack.school.id, studentId, null);
    expect(await held()).toBe(0);
    await stack.settled();
    expect(await lineOf(stack.cast.teacher)).toEqual(await pageOf(stack.cast.teacher));
  });

  test('gives no count of those who owe until a changed requirement is counted', async () => {
    const tab = await inSeminar(stack.cast.teacher);
    const { key } = await stack.settled();
    await saveSettings(key, { excludedTopicIds: [...stack.course.topics.keys()] });
    const { text } = await tab.get('/other-courses');

    expect(text).toMatch(/attention/);
    expect(text).not.toMatch(/owe/);
  });

  test('knows how long the week’s discussions stay the same', async () => {
    const { course } = await loadClass(await stack.stored());
    const all = discussionsOf(course);
    const currentAt = (at) => currentDiscussions(course, all, at).map(({ id }) => id);
    const seen = new Set();
    for (let at = course.asOf - 8 * WEEK; at < course.asOf + 4 * WEEK; at += 17 * HOUR) {
      const until = currentUntil(course, all, at) ?? at + 50 * WEEK;
      expect(currentAt(until - 1)).toEqual(currentAt(at));
      seen.add(String(currentAt(at)));
    }
    expect(seen.size).toBeGreaterThan(5);
  });

  test('names the course as text and no student, and leads through Canvas', async () => {
    const tab = await inSeminar(stack.cast.teacher);
    expect(tab.landing.html).toContain('hx-get="/other-courses"');
    const { document, text } = await tab.get('/other-courses');
    const links = [...document.querySelectorAll('a')];
    expect(links.map(({ textContent }) => textContent)).toEqual([NAME]);
    expect(links[0].href).toContain(`${stack.sim.url}/courses/${stack.course.id}/external_tools/`);
    for (const id of idsWithRole(stack.course, 'student'))
      expect(text).not.toContain(userOf(stack.world, id).name);
  });

  test('is not for its designer or students, for someone acting as a teacher, or another school', async () => {
    const { teacher, designer, admin } = stack.cast;
    expect(await lineOf(designer)).toBeNull();
    expect(await lineOf(idsWithRole(stack.course, 'student')[0])).toBeNull();
    const acting = await inSeminar(teacher, { realUserId: admin });
    expect(acting.landing.html).not.toContain('hx-get="/other-courses"');
    expect((await acting.get('/other-courses')).status).toBe(204);
    await changeStored({ schoolId: 'another' });
    expect(await lineOf(teacher)).toBeNull();
  });

  test('goes when the roster drops its reader', async () => {
    const { id } = addUser(stack.world, 'Pat Visiting');
    for (const course of [stack.course, seminar.course]) enrol(course, id, 'ta');
    await stack.sync('routine');
    expect(await lineOf(id)).not.toBeNull();
    drop(stack.course, id, 'inactive');
    await stack.sync('routine');
    expect(await lineOf(id)).toBeNull();
  });

  test.each([
    ['has a roster over a day old', { 'generation.routineAt': Date.now() - DAY - HOUR }],
    ['is disconnected', { connection: null }],
    ['needs reconnecting', { 'connection.dead': true }],
    ['is set aside', { 'work.crashes': Array(9).fill('process') }],
    ['has stopped syncing', { 'generation.endAt': 1, 'connection.since': 1 }],
  ])('is absent for a course that %s', async (_name, changes) => {
    const session = await resumeSession((await inSeminar(stack.cast.teacher)).token);
    const others = () => loadOtherCourses(stack.school, session, Date.now());
    expect(await others()).toHaveLength(1);
    await changeStored(changes);
    expect(await others()).toEqual([]);
  });
});

describe('the admin’s figures', () => {
  const admin = () => stack.launch(stack.cast.admin, { placement: 'account_navigation' });
  const csv = async (query = '') => {
    const { html } = await (await admin()).get(`/admin/participation.csv${query}`);
    return Papa.parse(html, { header: true, skipEmptyLines: true }).data;
  };

  test('agree with the teacher’s pages, and keep names as text', async () => {
    const teacher = await stack.launch(stack.cast.teacher);
    await stack.settled();
    const { order } = (await loadClass(await stack.stored())).overall;
    await teacher.post('/follow-ups', {
      student: order.at(-1),
      key: randomUUID(),
      kind: 'snoozed',
    });
    await stack.sync('rescore');
    const [row] = await csv('?account=8');
    expect(row).toMatchObject({ Course: `'${NAME}`, Term: "'@Spring", 'Sub-account': 'Geography' });
    const { text } = await teacher.get('/this-week');
    expect(text).toContain(
      `${row['Students with an exchange that week']} of ${row.Students} students had an exchange`,
    );
    expect(Number(row['Students flagged'])).toBeGreaterThanOrEqual(order.length);
    expect(Number(row['Flagged students followed up'])).toBeGreaterThan(0);

    const { course, world } = stack;
    const { summaries } = await loadClass(await stack.stored());
    const isStudent = (id) => idsWithRole(course, 'student').includes(id);
    const openings = [...course.topics.values()]
      .filter(({ anonymous }) => !anonymous)
      .flatMap((topic) =>
        isStudent(topic.authorId)
          ? [topic]
          : [...topic.entries.values()].filter(({ parentId }) => parentId === null),
      );
    expect(Number(row['First posts'])).toBe(
      openings.filter(({ authorId }) => summaries.has(authorId)).length,
    );
    expect(Number(row['Share answered'])).toBeGreaterThan(0.5);
    expect(Number(row['Share answered'])).toBeLessThan(1);
    const page = await (await admin()).get('/admin/participation');
    expect(page.text).toContain(NAME);
    for (const id of summaries.keys()) expect(page.text).not.toContain(userOf(world, id).name);
  });

  test('hide a class of fewer than 10, which changes no total', async () => {
    expect((await stack.stored(seminar.course.id)).generation.figures).toBeFalsy();
    const [row] = await csv('?account=1');
    expect(Object.values(row).filter(Boolean)).toEqual([
      ...['Seminar', seminar.course.id, "'@Spring", stack.world.name],
      'Hidden: fewer than 10 students',
    ]);
    const { document } = await (await admin()).get('/admin/participation?term=7');
    const [geography, root, all] = [...document.querySelector('tbody').children].map((tr) =>
      [...tr.querySelectorAll('td')].map(({ textContent }) => textContent),
    );
    expect(geography).toHaveLength(5);
    expect([root, all]).toEqual([['No figures'], geography]);
  });

  test('list a course whose term is not known, or has no name', async () => {
    await changeStored({ term: null, account: { id: '8', name: '' } });
    expect(await csv('?term=unknown')).toMatchObject([
      { Term: 'Term not known', 'Sub-account': 'Sub-account 8' },
    ]);
    expect((await (await admin()).get('/admin/participation?term=x&page=9')).text).toContain(
      'No course matches',
    );
  });

  test('are missing, and not zero, while a discussion cannot be read', async () => {
    stack.sim.behaviour.alter = (body, route) =>
      /\/(view|entries)$/.test(route) ? 'garbled' : body;
    await stack.sync('full');
    const [row] = await csv('?account=8');

    expect(row).toMatchObject({ 'First posts': '', 'Share answered': '' });
    expect(row.Students).not.toBe('');
  });
});
