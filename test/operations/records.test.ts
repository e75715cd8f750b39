import { randomUUID } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import mongoose from 'mongoose';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { eraseSchool, eraseStudent } from '../../server/actions/records/erase.ts';
import { setSwitches } from '../../server/actions/schools/set-switches.ts';
import { recordsCommand } from '../../server/cli/records.ts';
import { emptyFacts } from '../../server/course/record.ts';
import { DAY } from '../../server/course/time.ts';
import { tendCourse } from '../../server/jobs/tend-course.ts';
import { listAudit } from '../../server/store/audit.ts';
import { Courses, listCourses, noteLaunch } from '../../server/store/courses.ts';
import { findDraft, saveDraft } from '../../server/store/entered/drafts.ts';
import { markErased } from '../../server/store/entered/erasures.ts';
import { Jobs } from '../../server/store/jobs.ts';
import { saveEpisodes } from '../../server/store/observed/flag-history.ts';
import { saveGoalNote } from '../../server/store/entered/goal-notes.ts';
import { findObserved, saveObserved } from '../../server/store/observed/attendance.ts';
import { factRows, People } from '../../server/store/rebuildable/facts.ts';
import { Publication } from '../../server/store/rebuildable/publication.ts';
import { findSchool } from '../../server/store/schools.ts';
import { envFor, runCommand, spawnKith } from '../support/command.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { formIn } from '../support/tab.ts';
import { until } from '../support/until.ts';
import { everythingHeld, launchAdmin, messagesTitled } from './support.ts';

let stack, other, admin, teacher, key;

beforeAll(async () => {
  stack = await startStack({
    sample: { students: 14, weeks: 5 },
    school: {
      switches: { grades: true, submissions: true, messaging: true, optOutStopsFlags: false },
    },
  });
  other = await stack.addCampus();
  [teacher] = await Promise.all([stack.connect(), other.connect()]);
  admin = await launchAdmin(stack);
  ({ key } = await stack.stored());
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const nameOf = (id) => stack.world.users.get(id).name;

const records = (...words) => runCommand(envFor(stack.config), recordsCommand, ...words);

test("the admin sees each course's health, and only their own school's", async () => {
  expect(admin.landing.text).toContain('One course uses Kith');
  expect(admin.landing.text).toContain('Up to date');
  const foreign = (await other.stored()).key;
  expect((await admin.get(`/admin/records/export?course=${foreign}`)).status).toBe(404);
  expect(
    (await admin.post('/admin/records/erase', { course: foreign, confirmation: 'erase' })).status,
  ).toBe(404);
  expect(await records('courses', stack.school.id)).toContain('Up to date');
});

test("a student's export has their posts and notes, and nobody else's", async () => {
  const [studentId, classmateId] = stack.ordinaryIds;
  await saveGoalNote(
    { courseKey: key, studentId },
    { formKey: 'a', replacesId: null, text: 'Mine' },
    Date.now(),
  );
  await saveGoalNote(
    { courseKey: key, studentId: classmateId },
    { formKey: 'b', replacesId: null, text: 'Theirs' },
    Date.now(),
  );
  const [course, { audit }] = linesOf(
    (await admin.get(`/admin/records/export?student=${studentId}`)).html,
  );
  expect(course.fromCanvas.person.name).toBe(nameOf(studentId));
  expect(new Set(course.fromCanvas.posts.map((post) => post.authorId))).toEqual(
    new Set([studentId]),
  );
  expect(course.entered.goalNotes.map((note) => note.text)).toEqual(['Mine']);
  expect(audit[0]).toMatchObject({
    action: 'export',
    actorId: stack.cast.admin,
    subjectId: studentId,
  });
});

test("a student from another shard is found by the id in their profile's address", async () => {
  const id = stack.ordinaryIds.find((each) => each.length > 13);
  const typed = `${id.slice(0, -13)}~${Number(id.slice(-13))}`;
  expect((await admin.get(`/admin/records?student=${typed}`)).text).toContain(nameOf(id));
  await admin.get(`/admin/records/export?student=${typed}`);
  expect((await admin.get(`/admin/audit?user=${typed}`)).text).toContain(`User ${id}`);
});

test("the school's export has every course and no credential", async () => {
  const response = await fetch(`${stack.config.url}/admin/records/export?school=all`, {
    headers: { 'Kith-Session': admin.token },
  });
  const text = gunzipSync(await response.arrayBuffer()).toString();
  const [course] = linesOf(text);
  expect(course.fromCanvas.posts.length).toBeGreaterThan(50);
  expect(Object.keys(course.entered)).not.toContain('sessions');
  expect(text).not.toContain(stack.sim.tokens[0].refreshToken);
});

test('grades are stored only while both the instructor and the school want them', async () => {
  expect(await everythingHeld(key)).not.toContain('finalScore');
  const { course } = await loadCourse(await stack.stored());
  const settings = formIn(await teacher.get('/settings'), '/settings');
  settings.set('grades', 'on');
  settings.set('firstAssignmentId', course.assignments[0].id);
  settings.set('secondAssignmentId', course.assignments[1].id);
  await teacher.post('/settings', settings);
  await stack.settled();
  expect(await everythingHeld(key)).toContain('finalScore');

  await admin.post('/admin/privacy', { messaging: 'on' });
  await stack.settled();
  expect(await everythingHeld(key)).not.toMatch(/finalScore|score: |submit_assignment/);
  expect((await listAudit(stack.school.id))[0].detail).toBe('grades off, submissions off');
});

test('an erased student is gone at once, stays gone after a sync, and is untouched elsewhere', async () => {
  const [studentId] = stack.ordinaryIds;
  const mentions = new RegExp(`'(?:note-)?${studentId}['-]|name: '${nameOf(studentId)}'`);
  expect(await everythingHeld(key)).toMatch(mentions);
  const student = await stack.launch(studentId);
  await student.post('/student/notes', { formKey: randomUUID(), text: 'To pass' });
  const drafts = [[studentId, stack.ordinaryIds[2]], [stack.ordinaryIds[2]]].map((ids, index) => ({
    id: { courseKey: key, staffId: stack.cast.teacher, key: String(index) },
    form: new URLSearchParams({ to: ids.join(' '), body: 'Dear student' }).toString(),
  }));
  for (const { id, form } of drafts) await saveDraft(id, form);

  expect((await admin.post('/admin/records/erase', { student: studentId })).status).toBe(422);
  await admin.post('/admin/records/erase', { student: studentId, confirmation: 'erase' });
  expect(await everythingHeld(key)).not.toMatch(mentions);
  expect((await student.get('/student')).status).toBe(401);
  expect(await Promise.all(drafts.map(({ id }) => findDraft(id)))).toEqual([null, drafts[1].form]);

  await stack.sync('full');
  expect(await everythingHeld(key)).not.toMatch(mentions);
  expect((await teacher.get('/everyone')).text).toContain(nameOf(stack.ordinaryIds[1]));
  expect(await everythingHeld((await other.stored()).key)).toMatch(mentions);
});

/** Students from whom something has been learned. */
async function embeddedIds() {
  const { results } = await loadCourse(await stack.settled());
  return [...results].filter(([, { embedding }]) => embedding).map(([id]) => id);
}

test('a sync that overtakes an erasure keeps nothing that was learned from the student', async () => {
  const [studentId] = await embeddedIds();
  const vectors = mongoose.connection.collection('rebuildable.vectors');
  const theirs = { courseKey: key, 'students.id': studentId };
  expect(await vectors.countDocuments(theirs)).toBe(1);
  await markErased(stack.school.id, studentId);
  await stack.sync('routine');
  expect(await vectors.countDocuments(theirs)).toBe(0);
});

test('erasures at the same time all end, and none puts back the student of another', async () => {
  const [begunId, ...ids] = (await embeddedIds()).slice(0, 3);
  await markErased(stack.school.id, begunId);
  await Promise.all(ids.map((id) => eraseStudent(stack.school.id, id, null)));
  const theirs = { courseKey: key, key: { $in: [begunId, ...ids] } };
  expect([ids.length, await People.model.countDocuments(theirs)]).toEqual([2, 0]);
});

test('a switch reaches a course that was never published, and no longer syncs', async () => {
  const launch = { contextId: 'unread', canvasId: '404', name: 'Unread', staffId: null };
  const unread = await noteLaunch({ ...launch, schoolId: other.school.id });
  const events = [{ actorId: '1', action: 'submit_assignment', at: 1, assetId: '2' }];
  await saveObserved(unread, emptyFacts(), { people: [], events });
  const school = await findSchool(other.school.id);
  await setSwitches(school, { ...school.switches, submissions: false }, null);
  await until(async () => (await findObserved(unread.key)).events.length === 0);
});

/** A job that has lost its course, and writes what it had in hand about a student. */
async function finishLate(stored, studentId) {
  const held = { ...stored, work: { ...stored.work, taken: 0, epoch: stored.work.epoch - 1 } };
  const person = { id: studentId, name: '', role: 'student', sectionIds: [], enrolments: [] };
  const facts = { ...emptyFacts(), people: [{ ...person, visits: [1] }] };
  await saveObserved(held, emptyFacts(), facts);
  await (await Publication.begin(held)).replace(factRows(facts));
  await saveEpisodes(stored.key, [{ studentId, kind: 'fading', raisedAt: 1, clearedAt: null }]);
  expect(await everythingHeld(stored.key)).toMatch(`'${studentId}'`);
  await tendCourse(stack.config, held, AbortSignal.abort());
}

test('a job that outlives an erasure leaves nothing of the student or the course', async () => {
  const [erasedId] = stack.ordinaryIds;
  await eraseStudent(stack.school.id, erasedId, null);
  const stored = await stack.settled();
  await finishLate(stored, erasedId);
  expect(await everythingHeld(key)).not.toMatch(`'${erasedId}'`);
  await finishLate({ ...stored, key: 'erased' }, stack.ordinaryIds[1]);
  expect(await everythingHeld('erased')).toBe('[]');
});

test('a course is purged only after two weeks of notice, and a launch calls it off', async () => {
  const { key: otherKey } = await other.stored();
  const unused = { launchAt: 1, 'generation.postedAt': 1 };
  await Courses.updateOne({ key: otherKey }, unused);
  expect((await other.sync('rescore')).purgeAt).toBeGreaterThan(Date.now() + 13.9 * DAY);
  expect(messagesTitled(other, /will delete/)).toHaveLength(1);
  expect((await other.launch(other.cast.teacher)).landing.text).toContain('Kith will delete');
  expect((await other.sync('rescore')).purgeAt).toBeNull();

  await Courses.updateOne({ key: otherKey }, { ...unused, purgeAt: Date.now() });
  // Nobody asks for it: the worker's daily visit comes round.
  await until(
    async () =>
      (
        await Jobs.updateOne(
          { 'data.courseKey': otherKey, lockedAt: null },
          { nextRunAt: new Date() },
        )
      ).matchedCount,
  );
  await until(async () => (await everythingHeld(otherKey)) === '[]');
  expect(await other.stored()).toBeNull();
  expect(other.sim.tokens).toMatchObject([{ revoked: true }]);
  expect(stack.sim.tokens.some(({ revoked }) => !revoked)).toBe(true);
});

test("a launch during a school's erasure leaves no course behind", async () => {
  const schoolId = other.school.id;
  const launch = { schoolId, contextId: 'late', canvasId: '405', name: 'Late', staffId: null };
  const Schools = mongoose.model('School');
  jest.spyOn(Schools, 'deleteOne').mockImplementationOnce(async (filter) => {
    await noteLaunch(launch);
    return Schools.collection.deleteOne(filter);
  });
  await eraseSchool(stack.config, schoolId);
  expect(Schools.deleteOne).toHaveBeenCalled();
  jest.restoreAllMocks();
  expect(await listCourses(schoolId)).toEqual([]);
});

test('erasing a school leaves only its audit log', async () => {
  const { id } = stack.school;
  await expect(records('erase', id)).rejects.toThrow('Add --yes');
  await spawnKith(envFor(stack.config), 'records', 'erase', id, '--yes');
  expect(await findSchool(id)).toBeNull();
  expect((await spawnKith(envFor(stack.config), 'records', 'audit', id)).stdout).toContain(
    'erasure,,,school',
  );
  const holders = [];
  for (const { name } of await mongoose.connection.listCollections()) {
    const rows = JSON.stringify(await mongoose.connection.collection(name).find().toArray());
    if (rows.includes(`"${id}"`) || rows.includes(key)) holders.push(name);
  }
  expect(holders).toEqual(['audit']);
});
