import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { DAY } from '../../server/course/time.ts';
import { listGoalNotes } from '../../server/store/entered/goal-notes.ts';
import { findSchool } from '../../server/store/schools.ts';
import { fingerprint } from '../../server/store/secrets.ts';
import { everythingHeld, launchAdmin } from '../operations/support.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { formIn } from '../support/tab.ts';

let stack, teacher, courseKey;

beforeAll(async () => {
  stack = await startStack({
    sample: { students: 12, weeks: 4, coursework: false, groupSize: 0 },
    behaviour: { throttleStatus: null },
  });
  teacher = await stack.connect();
  courseKey = (await stack.stored()).key;
});
afterAll(() => stack?.stop());
restoreBeforeEach(() => stack);

const collection = (name) => mongoose.connection.collection(name);

function edited(fields, changes) {
  const copy = new URLSearchParams(fields);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) copy.delete(name);
    else copy.set(name, value);
  }
  return copy;
}

const endSession = ({ token }) =>
  collection('sessions').updateOne(
    { _id: fingerprint(token) },
    { $set: { expiresAt: new Date(Date.now() - 1000) } },
  );

describe('a form that has been open while a colleague saved', () => {
  const settingsForm = async () => formIn(await teacher.get('/settings'), '/settings');

  test('keeps their break and choices, and adds its own', async () => {
    const stale = await settingsForm();
    const theirs = { breakFrom: '2021-03-13', breakTo: '2021-03-14', staffDigest: 'on' };
    await teacher.post('/settings', edited(stale, theirs));
    const mine = { breakFrom: '2021-02-01', breakTo: '2021-02-02', listLength: '6' };
    const page = await teacher.post('/settings', edited(stale, mine));
    expect(formIn(page, '/settings').getAll('breakFrom')).toEqual(['2021-02-01', '2021-03-13', '']);
    expect((await stack.stored()).settings).toMatchObject({
      staffDigest: true,
      listLength: 6,
      goalTopicIds: null,
    });
    expect(page.text).not.toContain('someone else');
  });

  test('says so where both changed the same thing', async () => {
    const stale = await settingsForm();
    await teacher.post('/settings', edited(stale, { listLength: '11' }));
    const page = await teacher.post('/settings', edited(stale, { listLength: '12' }));
    expect(page.text).toContain('someone else also changed the length of the list');
  });

  test('does not turn messaging back on', async () => {
    const admin = await launchAdmin(stack);
    const stale = formIn(await admin.get('/admin/privacy'), '/admin/privacy');
    const policyUrl = 'https://example.test/privacy';
    await admin.post('/admin/privacy', edited(stale, { messaging: null }));
    await admin.post('/admin/privacy', edited(stale, { policyUrl }));
    const school = await findSchool(stack.school.id);

    expect(school).toMatchObject({ policyUrl, switches: { messaging: false } });
  });

  test("refuses a last day before the course's own start", async () => {
    const page = await teacher.post(
      '/settings',
      edited(await settingsForm(), { end: '2020-01-01' }),
    );
    expect([page.status, (await stack.stored()).settings.endAt]).toEqual([422, null]);
    expect(page.text).toContain("before the course's start");
  });
});

describe('what staff type', () => {
  const compose = async (id, tab = teacher) =>
    formIn(await tab.get(`/messages/new?to=${id}`), '/messages');
  const draftPathIn = ({ document }) =>
    document.querySelector('a[href^="/messages?key="]')?.getAttribute('href');

  test('outlasts its session, is shown to nobody else, and goes when discarded', async () => {
    const [id] = stack.ordinaryIds;
    const tab = await stack.launch(stack.cast.teacher);
    const message = edited(await compose(id, tab), { body: 'Half a message' });
    await endSession(tab);
    expect((await tab.post('/messages', message)).status).toBe(401);
    await tab.post('/messages/draft', message);
    await tab.post('/follow-ups/draft', { student: id, note: 'Half a note' });

    const again = await stack.launch(stack.cast.teacher);
    expect((await again.get(draftPathIn(again.landing))).text).toContain('Half a message');
    expect((await compose(id, again)).get('body')).toBe('Half a message');
    expect((await again.get(`/students/${id}`)).text).toContain('Half a note');
    for (const other of [
      await stack.launch(stack.cast.ta),
      await stack.launch(stack.cast.teacher, { realUserId: stack.cast.admin }),
    ]) {
      for (const path of [`/messages/new?to=${id}`, `/students/${id}`, draftPathIn(again.landing)])
        expect((await other.get(path)).text).not.toContain('Half a');
    }

    expect(draftPathIn(await again.post('/messages/discard', message))).toBeUndefined();
    expect(await everythingHeld(courseKey)).not.toMatch(/Half\W+\d*a\W+\d*message/);
  });

  test('can be reopened and sent after Canvas has answered Send with a 5xx', async () => {
    const message = edited(await compose(stack.ordinaryIds[0]), { body: 'Long and careful' });
    stack.sim.behaviour.fault = ({ method }) => (method === 'POST' ? '5xx' : null);
    await teacher.post('/messages', message);
    stack.sim.behaviour.fault = () => null;

    const doubtful = await teacher.get(draftPathIn(await teacher.get('/this-week')));
    const reopened = await teacher.post('/messages/reopen', formIn(doubtful, '/messages/reopen'));
    const sent = await teacher.post('/messages', formIn(reopened, '/messages'));
    expect(stack.world.conversations.map(({ messages }) => messages[0].body)).toEqual([
      expect.stringContaining('Long and careful'),
    ]);
    expect(draftPathIn(sent)).toBeUndefined();
  });

  test('a sent message has no Undo, and stays in the history', async () => {
    const [id] = stack.ordinaryIds;
    const message = edited(await compose(id), { subject: 'For the record' });
    await teacher.post('/messages', message);
    const undo = await teacher.post('/follow-ups/undo', { student: id, key: message.get('key') });
    const profile = await teacher.get(`/students/${id}`);
    expect(undo.status).toBe(422);
    expect(profile.text).toContain('Sent “For the record”');
    expect(profile.html).not.toContain('/follow-ups/undo');
  });

  test('the note of a mark that is undone returns to its box', async () => {
    const [student] = stack.ordinaryIds;
    const mark = { student, key: randomUUID(), back: `/students/${student}` };
    await teacher.post('/follow-ups', { ...mark, kind: 'contacted', note: 'Worth keeping' });
    const undone = await teacher.post('/follow-ups/undo', mark);
    expect(formIn(undone, '/follow-ups').get('note')).toBe('Worth keeping');
  });

  test.each(['noted', 'contacted'])(
    'a note marked %s leaves a student reconnected',
    async (kind) => {
      const [student] = stack.ordinaryIds;
      await teacher.post('/follow-ups', { student, key: randomUUID(), kind: 'contacted' });
      await collection('followUps').updateMany({}, { $inc: { at: -15 * DAY } });
      await teacher.post('/follow-ups', { student, key: randomUUID(), kind, note: 'Good to see' });
      expect((await teacher.get('/everyone?show=followed-up')).text).toContain('Reconnected');
      expect((await teacher.get(`/students/${student}`)).text).toContain('Good to see');
    },
  );
});

describe("a student's note", () => {
  let id, tab;
  const write = (text, more = {}) =>
    tab.post('/student/notes', { formKey: randomUUID(), text, ...more });
  const notes = () => listGoalNotes(courseKey, id);
  const corrected = async () => /No goal, set by staff/.test((await teacher.get('/goals')).text);

  beforeEach(async () => {
    [id] = stack.ordinaryIds;
    tab = await stack.launch(id);
  });

  test("keeps the teacher's correction when saved unchanged, or deleted and brought back", async () => {
    await write('I want to become a planner.');
    const [note] = await notes();
    await teacher.post('/goals/corrections', { note: note.id, hasGoal: 'false' });
    await write(note.text, { note: note.id });
    expect([await notes(), await corrected()]).toEqual([[note], true]);

    const deleted = await tab.post('/student/notes/delete', { note: note.id });
    expect(await notes()).toEqual([]);
    const undo = formIn(deleted, '/student/notes/restore');
    const classmate = await stack.launch(stack.ordinaryIds[1]);
    expect((await classmate.post('/student/notes/restore', undo)).status).toBe(422);
    await tab.post('/student/notes/restore', undo);
    await tab.post('/student/notes/restore', undo);
    expect([await notes(), await corrected()]).toEqual([[note], true]);
  });

  test('that another tab has deleted is saved anew, and leaves a new one that is begun', async () => {
    await tab.post('/student/draft', { formKey: randomUUID(), text: 'Half a thought' });
    const { document } = await write('Edited words', { note: 'gone' });
    expect((await notes()).map(({ text }) => text)).toEqual(['Edited words']);
    expect(document.querySelector('#new-note').textContent).toBe('Half a thought');
  });

  test('that another tab has edited is not called deleted, and typing in it is kept', async () => {
    await write('First words');
    const [{ id: note }] = await notes();
    await write('Second words', { note });
    const page = await tab.post('/student/notes/delete', { note });
    expect(page.text).toMatch(/^(?!.*is deleted).*changed or removed in another tab.*Second words/);
    await tab.post('/student/draft', { formKey: randomUUID(), note, text: 'Third words' });
    expect((await tab.get('/student')).text).toContain('Third words');
  });
});
