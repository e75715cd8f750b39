// What Kith's pages say about people's data, held against what it does.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import Papa from 'papaparse';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { eraseStudent } from '../../server/actions/records/erase.ts';
import { setSwitches } from '../../server/actions/schools/set-switches.ts';
import { scopesFor } from '../../server/canvas/scopes.ts';
import { DAY } from '../../server/course/time.ts';
import { copyCourse } from '../../server/demo/world/copy-course.ts';
import { post } from '../../server/demo/world/discussions.ts';
import { drop } from '../../server/demo/world/roster.ts';
import { listAudit } from '../../server/store/audit.ts';
import { Courses, saveSettings } from '../../server/store/courses.ts';
import { isErased } from '../../server/store/entered/erasures.ts';
import { savePreferences } from '../../server/store/entered/student-choices.ts';
import { wakeJob } from '../../server/store/jobs.ts';
import { findSchool, updateSchool } from '../../server/store/schools.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { holdersOf } from '../support/search.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { launchAdmin, messagesTitled } from './support.ts';

const SWITCHES = { grades: false, submissions: false, messaging: true, optOutStopsFlags: false };
let stack, teacher, admin, key;

beforeAll(async () => {
  const sample = { students: 14, weeks: 6, plantedShare: 0.3, turnover: 0 };
  stack = await startStack({ sample, school: { switches: SWITCHES } });
  teacher = await stack.connect();
  admin = await launchAdmin(stack);
  ({ key } = await stack.stored());
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const nameOf = (id) => stack.world.users.get(id).name;
const textOf = async (tab, path) => (await tab.get(path)).text;
/** Changes what pages go by, with no job. */
const assume = (changes) =>
  updateSchool(stack.school.id, { switches: { ...SWITCHES, ...changes } });
const erase = (student) => admin.post('/admin/records/erase', { student, confirmation: 'erase' });

test('someone who is a student nowhere cannot be erased', async () => {
  for (const id of [stack.cast.teacher, '987654']) {
    expect(await textOf(admin, `/admin/records?student=${id}`)).not.toContain('Erase for good');
    const { status, text } = await erase(id);
    expect([status, text]).toEqual([422, expect.stringContaining('a student in no course')]);
    expect(await isErased(stack.school.id, id)).toBe(false);
  }
});

test('staff access can be restored, with an audit entry, and a student stays erased', async () => {
  const [{ ta }, studentId] = [stack.cast, stack.ordinaryIds.pop()];
  const roster = async () => textOf(await stack.launch(ta), '/everyone');
  const classmate = nameOf(stack.ordinaryIds[0]);
  expect(await roster()).toContain(classmate);
  await eraseStudent(stack.school.id, ta, null);
  expect((await erase(studentId)).text).toContain('Erased.');
  await stack.settled();
  expect(await roster()).not.toContain(classmate);

  for (const student of [ta, studentId]) await admin.post('/admin/records/restore', { student });
  await stack.settled();
  expect(await roster()).toContain(classmate);
  expect(await roster()).not.toContain(nameOf(studentId));
  expect((await listAudit(stack.school.id, { userId: ta })).map(({ action }) => action)).toContain(
    'staff-restored',
  );
});

test('an erased student who launches leaves no name and no session', async () => {
  const id = stack.ordinaryIds.pop();
  stack.world.users.get(id).name = 'Quillon Zephyrine';
  await stack.launch(id);
  expect(await holdersOf('Zephyrine')).not.toEqual([]);
  await erase(id);
  const tab = await stack.launch(id);
  await stack.settled();
  expect([tab.token, tab.landing.text]).toEqual([
    null,
    expect.stringContaining('only your Canvas id'),
  ]);
  expect(await holdersOf('Zephyrine')).toEqual([]);
  expect(await holdersOf(`"${id}"`)).toEqual(['audit', 'erasures']);
});

test('a switch that is turned on later asks the teacher to reconnect, once for all their courses', async () => {
  const other = copyCourse(stack.course);
  await stack.connect({ courseId: other.id });
  const switches = { ...SWITCHES, submissions: true };
  stack.sim.apiKey.scopes = scopesFor(switches);
  await setSwitches(await findSchool(stack.school.id), switches, null);
  await Promise.all([stack.settled(), stack.settled(other.id)]);
  expect(await textOf(teacher, '/this-week')).toMatch(/needs a new permission.*Reconnect/);
  expect(await textOf(teacher, '/connect')).toContain('Reconnect');
  expect(await textOf(admin, '/admin')).toContain('Needs reconnecting');

  await stack.connect();
  expect((await loadCourse(await stack.stored())).course.duties.length).toBeGreaterThan(0);
  expect(await textOf(teacher, '/this-week')).not.toContain('Reconnect ');
  expect(await textOf(admin, '/admin')).toContain('Up to date');
  expect(await textOf(admin, '/admin')).not.toContain('Needs reconnecting');
});

test('a course catches up with a switch whose saving was cut short', async () => {
  const flagged = async () => (await loadCourse(await stack.stored())).snapshot.attention.order;
  const [studentId] = await flagged();
  await savePreferences({ courseKey: key, studentId }, { optedOut: true });
  await assume({ optOutStopsFlags: true });
  await wakeJob(await stack.stored(), Date.now());
  await until(async () => !(await flagged()).includes(studentId));
});

test("the students' notice follows the switches", async () => {
  const student = await stack.launch(stack.ordinaryIds[0]);
  await stack.settled();
  await saveSettings(key, { grades: { firstAssignmentId: '1', secondAssignmentId: '2' } });
  const told = async (changes) => {
    await assume(changes);
    const text = await textOf(student, '/student');
    return [text.includes('hand in work'), text.includes('with grades')];
  };
  expect(await told({ submissions: true })).toEqual([true, false]);
  expect(await told({ grades: true })).toEqual([false, true]);
  expect(await told({})).toEqual([false, false]);
});

test('an opt-out does what its sentence says, with or without `optOutStopsFlags`', async () => {
  const [id] = (await loadCourse(await stack.settled())).snapshot.attention.order;
  const student = await stack.launch(id);
  const pointedOut = async () => {
    const { document } = await teacher.get('/groups');
    const member = document.querySelector(`.grid a[href^="/students/${id}"]`).closest('li');
    const csv = (await teacher.get('/everyone.csv')).html;
    const [header, ...rows] = Papa.parse(csv).data;
    const risk = rows.find((row) => row[1] === id)[
      header.findIndex((name) => /^Chance/.test(name))
    ];
    return [
      member.textContent.includes('Isolated'),
      /Chance of no exchange/.test(await textOf(teacher, `/students/${id}`)),
      risk !== '',
    ];
  };
  const { text } = await student.post('/student/opt-out', { optedOut: 'true' });
  expect(text).toMatch(/Staff can see this choice.*may still point you out/);
  expect(await textOf(teacher, `/students/${id}/preview`)).toContain('opted out');
  expect(await pointedOut()).toEqual([true, true, true]);

  await assume({ optOutStopsFlags: true });
  expect(await textOf(student, '/student')).toContain('stops pointing you out');
  expect(await pointedOut()).toEqual([false, false, false]);
});

test("a student's launch counts as use of the course", async () => {
  await Courses.updateOne({ key }, { launchAt: Date.now() - 61 * DAY });
  await stack.launch(stack.ordinaryIds[0]);
  const { launchAt, generation } = await stack.settled();
  expect(Date.now() - launchAt).toBeLessThan(DAY);
  expect(Date.now() - generation.postedAt).toBeLessThan(7 * DAY);
});

test('the teacher hears of the purge before the course ends, and the admin whether they did', async () => {
  const visit = async (changes) => {
    await Courses.updateOne({ key }, changes);
    await stack.sync('rescore');
    return textOf(admin, '/admin');
  };
  const endAt = Date.now() + 10 * DAY;
  const ending = { 'settings.endAt': endAt, 'generation.endAt': endAt };
  expect(await visit(ending)).toMatch(/None needs attention.*To be purged on .* teacher was told/);
  await visit({});
  const letters = messagesTitled(stack, /will delete/);
  expect(letters.map(({ messages }) => messages[0].body)).toEqual([
    expect.stringContaining('Canvas may not let you open it'),
  ]);
  expect(await textOf(teacher, '/this-week')).toContain('Kith will delete');

  // A course that ended long ago, whose teacher Canvas has concluded and who was never told.

  drop(stack.course, stack.cast.teacher, 'completed');
  const longAgo = Date.now() - 166 * DAY;
  const ended = { 'settings.endAt': longAgo, 'generation.endAt': longAgo, 'connection.since': 1 };
  expect(await visit({ ...ended, purgeNotice: null })).toMatch(
    /One needs attention.*To be purged on .* could not tell its teacher/,
  );
});

test('a study report outlasts the analyses made while it waits, and is made once', async () => {
  const reports = mongoose.connection.collection('studyReports');
  const downloads = [teacher.get('/study/report'), teacher.get('/study/report')];
  await until(() => reports.findOne());
  const topic = [...stack.course.topics.values()].findLast(({ entries }) => entries.size > 0);
  post(topic, { authorId: stack.ordinaryIds[0], text: 'One more thought' });
  await stack.sync('full');
  for (const { text } of await Promise.all([...downloads, teacher.get('/study/report')]))
    expect(text).toMatch(/Students: \d+/);
  expect((await reports.find().toArray()).map(({ attempts }) => attempts)).toEqual([1]);
});
