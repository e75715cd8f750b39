import { afterAll, beforeAll, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { hasGrant } from '../../server/actions/connection/canvas-access.ts';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { eraseStudent } from '../../server/actions/records/erase.ts';
import { mergeUsers } from '../../server/demo/world/merge.ts';
import { enrol, enrolmentsOf } from '../../server/demo/world/roster.ts';
import { addCourse, addUser, userOf } from '../../server/demo/world/world.ts';
import { listAudit } from '../../server/store/audit.ts';
import { clearConnection } from '../../server/store/courses.ts';
import { isErased, markErased } from '../../server/store/entered/erasures.ts';
import { addFollowUp, listFollowUps } from '../../server/store/entered/follow-ups.ts';
import { listGoalNotes, saveGoalNote } from '../../server/store/entered/goal-notes.ts';
import { listQueue, saveQueueItem } from '../../server/store/entered/queue.ts';
import { listOptedOutIds, savePreferences } from '../../server/store/entered/student-choices.ts';
import { findObserved } from '../../server/store/observed/attendance.ts';
import { readFlagHistory } from '../../server/store/observed/flag-history.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { formIn } from '../support/tab.ts';
import { until } from '../support/until.ts';

const NOTE = 'I want to become a lighthouse keeper.';

let stack: Stack;
let courseKey: string;
beforeAll(async () => {
  stack = await startStack({ sample: { students: 20, weeks: 7, coursework: false, groupSize: 0 } });
  await stack.connect();
  courseKey = (await stack.stored()).key;
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

function merge(fromId, intoId = addUser(stack.world, userOf(stack.world, fromId).name).id) {
  mergeUsers(stack.world, fromId, intoId, stack.sim.tokens);
  return intoId;
}

const addNote = (studentId, key = courseKey) =>
  saveGoalNote({ courseKey: key, studentId }, { formKey: 'k', replacesId: null, text: NOTE }, 1);

async function knownOf(id) {
  const { course, results } = await loadCourse(await stack.stored());
  const { enrolments, visits } = course.people.find((person) => person.id === id) ?? {};
  return {
    enrolments,
    visits,
    postIds: course.posts.filter(({ authorId }) => authorId === id).map((post) => post.id),
    flags: results.get(id)?.flags.map(({ kind }) => kind),
    episodes: (await readFlagHistory(courseKey))
      .filter(({ studentId }) => studentId === id)
      .map(({ studentId, ...episode }) => episode),
  };
}

async function collectionsWith(studentId) {
  const found = [];
  for (const { name } of await mongoose.connection.listCollections())
    if (await mongoose.connection.collection(name).findOne({ courseKey, studentId }))
      found.push(name);
  return found;
}

test('a flagged student keeps their flag, posts, history, note and opt-out', async () => {
  const { studentId: oldId } = stack.planted.find(({ kind }) => kind === 'fading');
  const student = { courseKey, studentId: oldId };
  await addNote(oldId);
  await savePreferences(student, { optedOut: true });
  const contact = { key: 'k', kind: 'contacted', at: 1, until: null, flagKinds: [], note: 'Wrote' };
  await addFollowUp({ ...student, ...contact, staffId: stack.cast.ta, staffName: 'TA' });
  const taken = { assigneeId: stack.cast.ta, staffId: stack.cast.ta, done: false, at: 1 };
  await saveQueueItem({ ...student, ...taken, subject: 'student', subjectId: oldId });
  const ta = await stack.launch(stack.cast.ta);
  const draft = formIn(await ta.get(`/messages/new?to=${oldId}`), '/messages');
  draft.set('body', 'Unsent words');
  await ta.post('/messages/draft', draft);
  const oldTab = await stack.launch(oldId);
  await stack.settled();
  const before = await knownOf(oldId);
  expect([before.flags.length, before.postIds.length, before.episodes.length]).not.toContain(0);

  // Their own launch is enough to start the sync.
  const id = merge(oldId);
  const tab = await stack.launch(id);
  await stack.settled();
  expect(await knownOf(id)).toEqual(before);
  expect((await tab.get('/student')).text).toContain(NOTE);
  expect(await listOptedOutIds(courseKey)).toContain(id);
  expect(await listFollowUps(courseKey, [id])).toMatchObject([contact]);
  expect(await listQueue(courseKey)).toMatchObject([{ ...taken, subjectId: id, studentId: id }]);
  const kept = formIn(await ta.get(`/messages/new?to=${id}`), '/messages');
  expect([kept.get('to'), kept.get('body')]).toEqual([id, 'Unsent words']);
  expect(await collectionsWith(oldId)).toEqual([]);
  expect((await oldTab.get('/student')).status).toBe(401);
  const actions = (await listAudit(stack.school.id, { userId: id })).map(({ action }) => action);
  expect(actions).toEqual(['merge', 'new-id']);

  await stack.sync();
  expect(await knownOf(id)).toEqual(before);
});

test('two accounts in one course become one student, who stays opted out', async () => {
  const [oldId, id] = stack.ordinaryIds;
  enrolmentsOf(stack.course, oldId)[0].sectionId = enrolmentsOf(stack.course, id)[0].sectionId;
  await savePreferences({ courseKey, studentId: oldId }, { optedOut: true });
  await savePreferences({ courseKey, studentId: id }, { informed: true });
  for (const each of [oldId, id]) await addNote(each);
  const [old, own] = [await knownOf(oldId), await knownOf(id)];
  merge(oldId, id);
  for (const work of ['routine', 'full']) {
    await stack.sync(work);
    const now = await knownOf(id);
    expect(now.postIds.sort()).toEqual([...old.postIds, ...own.postIds].sort());
    expect(now.enrolments).toMatchObject([{ to: null }]);
    expect((await knownOf(oldId)).enrolments).toBeUndefined();
  }
  expect(await listGoalNotes(courseKey, id)).toHaveLength(2);
  expect(await listOptedOutIds(courseKey)).toContain(id);
  expect((await stack.launch(id)).token).toBeTruthy();
});

async function syncUntilErased(userId) {
  await stack.sync('routine');
  const isDone = ({ action }) => action === 'erasure';
  await until(async () => (await listAudit(stack.school.id, { userId })).some(isDone));
  await stack.settled();
}

test('an account that is merged into an erased one leaves it nothing', async () => {
  const [oldId, id] = [stack.ordinaryIds[5], addUser(stack.world, 'Erased before').id];
  await markErased(stack.school.id, id);
  await addNote(oldId);
  merge(oldId, id);
  await syncUntilErased(oldId);
  expect([await collectionsWith(id), await collectionsWith(oldId)]).toEqual([[], []]);
});

test('staff whose access was restored after an erasure keep it', async () => {
  const { school, cast } = stack;
  await markErased(school.id, cast.limitedTa, { staffRestored: true });
  const id = merge(cast.limitedTa);
  await syncUntilErased(id);
  expect((await (await stack.launch(id)).get('/everyone')).html).toContain('href="/students/');
});

test('an erased student stays erased', async () => {
  const oldId = stack.ordinaryIds[2];
  const { postIds } = await knownOf(oldId);
  await eraseStudent(stack.school.id, oldId, null);
  await stack.settled();
  const id = merge(oldId);
  await syncUntilErased(id);
  expect(await isErased(stack.school.id, id)).toBe(true);
  const { course } = await loadCourse(await stack.stored());
  const theirs = course.posts.filter((post) => postIds.includes(post.id));
  expect(new Set(theirs.map(({ text }) => text))).toEqual(new Set(['']));
  expect(await collectionsWith(id)).toEqual([]);
});

test('a course that no longer syncs follows too, and a split takes the note back', async () => {
  const [oldId, teacher] = [stack.ordinaryIds[3], addUser(stack.world, 'Last Term').id];
  const past = addCourse(stack.world, 'Last term');
  enrol(past, teacher, 'teacher');
  enrol(past, oldId, 'student');
  await stack.connect({ userId: teacher, courseId: past.id });
  const { key } = await stack.stored(past.id);
  await clearConnection(key);
  for (const each of [key, courseKey]) await addNote(oldId, each);

  const id = merge(oldId);
  await stack.sync('routine');
  await stack.settled(past.id);
  expect(await listGoalNotes(key, id)).toHaveLength(1);
  expect((await findObserved(key)).people.map((each) => each.id).sort()).toEqual(
    [teacher, id].sort(),
  );

  merge(id, oldId);
  userOf(stack.world, oldId).mergedIntoId = userOf(stack.world, id).mergedIntoId = null;
  await stack.sync('routine');
  expect(await listGoalNotes(courseKey, oldId)).toHaveLength(1);
  expect((await knownOf(oldId)).postIds).not.toEqual([]);
});

test('a teacher keeps their connection and their pages', async () => {
  const { school, cast } = stack;
  const id = merge(cast.teacher);
  expect((await stack.sync('routine')).connection).toMatchObject({ userId: id, dead: false });
  expect([await hasGrant(school.id, id), await hasGrant(school.id, cast.teacher)]).toEqual([
    true,
    false,
  ]);
  const { html } = await (await stack.launch(id)).get('/everyone');
  expect(html).toContain(`/students/${stack.ordinaryIds[4]}`);
});
