import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { DateTime } from 'luxon';
import mongoose from 'mongoose';
import { sendDigests } from '../../server/actions/messages/digests.ts';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { setSwitches } from '../../server/actions/schools/set-switches.ts';
import { DAY, HOUR } from '../../server/course/time.ts';
import { addAssignment, submit } from '../../server/demo/world/coursework.ts';
import { deleteEntry, post } from '../../server/demo/world/discussions.ts';
import { workDue } from '../../server/jobs/schedule.ts';
import { Courses } from '../../server/store/courses.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { formIn } from '../support/tab.ts';
import { everythingHeld, messagesTitled } from './support.ts';

let stack, teacher;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 24, weeks: 7, plantedShare: 0.3 } });
  teacher = await stack.connect();
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

async function saveSettings(changes) {
  const fields = formIn(await teacher.get('/settings'), '/settings');
  for (const [name, value] of Object.entries(changes)) fields.set(name, value);
  return teacher.post('/settings', fields);
}

test('saving the settings untouched changes nothing', async () => {
  const { settings } = await stack.stored();
  expect((await saveSettings({})).text).toContain('Saved.');
  expect((await stack.settled()).settings).toEqual(settings);
});

test("a break covers whole days in the course's zone, and outlasts a sync", async () => {
  await saveSettings({ breakFrom: '2021-03-13', breakTo: '2021-03-14', listLength: '4' });
  const { settings, generation } = await stack.sync('full');
  const [{ from, to }] = settings.breaks;
  const local = (at) =>
    DateTime.fromMillis(at, { zone: generation.timeZone }).toFormat('yyyy-MM-dd HH:mm');
  expect([local(from), local(to), settings.listLength]).toEqual([
    '2021-03-13 00:00',
    '2021-03-15 00:00',
    4,
  ]);
  expect((await teacher.get('/settings')).html).toContain('value="2021-03-14"');
});

test.each([
  [{ start: '2031-05-02', end: '2031-05-01' }, 'before the first'],
  [{ start: 'soon' }, 'not a date'],
  [{ breakFrom: '2031-05-02', breakTo: '' }, 'needs both'],
  [{ listLength: '0' }, 'from 1 to 50'],
])('bad settings %j are refused by cause', async (changes, cause) => {
  const { settings } = await stack.stored();
  const answer = await saveSettings(changes);
  expect([answer.status, answer.text.includes(cause)]).toEqual([422, true]);
  expect((await stack.stored()).settings).toEqual(settings);
});

test('a post deleted in Canvas leaves no text in the database', async () => {
  const topic = [...stack.course.topics.values()].find(
    ({ entries, anonymous }) => entries.size > 0 && !anonymous,
  );
  const entry = post(topic, {
    authorId: stack.ordinaryIds[0],
    text: 'Regrettable zeppelin remark',
  });
  const { key } = await stack.sync('full');
  expect(await everythingHeld(key)).toContain('Regrettable zeppelin');
  deleteEntry(topic, entry.id);
  await stack.sync('full');
  expect(await everythingHeld(key)).not.toMatch(/Regrettable zeppelin/);
});

test('a rescore does not count unread time as silence', async () => {
  const { generation } = await stack.stored();
  const loaded = await loadCourse(await stack.sync('rescore'));
  expect(loaded.snapshot.asOf).toBe(generation.syncedAt);
});

test('digests are off until turned on, then go once a week, within each reader’s sections', async () => {
  const { config, school, cast } = stack;
  await stack.launch(cast.limitedTa);
  const stored = await stack.settled();
  await sendDigests(config, school, stored, 'w1');
  expect(stack.world.conversations).toEqual([]);

  const on = { ...stored, settings: { ...stored.settings, listLength: 50, staffDigest: true } };
  await Promise.all([1, 2, 3].map(() => sendDigests(config, school, on, 'w1')));
  const digests = messagesTitled(stack, /needs attention/);
  expect(digests.map(({ messages }) => messages.length)).toEqual([1, 1]);

  const { course, snapshot } = await loadCourse(stored);
  const person = (id) => course.people.find((each) => each.id === id);
  const flagged = snapshot.attention.order.map(person);
  const theirs = flagged.filter(({ sectionIds }) =>
    sectionIds.some((id) => person(cast.limitedTa).sectionIds.includes(id)),
  );
  const { body } = digests.find(({ participantIds }) => participantIds.includes(cast.limitedTa))
    .messages[0];
  expect(flagged.filter(({ name }) => body.includes(name))).toEqual(theirs);
  expect(theirs.length).toBeLessThan(flagged.length);
});

test("the students' digest is private and links their suggestions", async () => {
  const stored = await stack.stored();
  const on = { ...stored, settings: { ...stored.settings, studentDigest: true } };
  await sendDigests(stack.config, stack.school, on, 'w1');
  const digests = messagesTitled(stack, /Discussions to join/);
  expect(digests.length).toBeGreaterThan(10);
  expect(digests.some(({ messages }) => messages[0].body.includes('’s post in '))).toBe(true);
  for (const { participantIds, messages } of digests) {
    expect(participantIds).toHaveLength(2);
    expect(messages[0].body).toContain('/discussion_topics/');
  }
});

test('a digest that Canvas refuses is tried again hours later, and not at every sync', async () => {
  const stored = await stack.stored();
  const on = { ...stored, settings: { ...stored.settings, staffDigest: true } };
  const send = () => sendDigests(stack.config, stack.school, on, 'w2');

  const [course] = stack.world.courses.splice(0);
  await send();
  stack.world.courses.push(course);
  await send();
  expect(messagesTitled(stack, /needs attention/)).toEqual([]);

  await mongoose.connection.collection('messages').updateMany({}, { $inc: { at: -6 * HOUR } });
  await send();
  expect(messagesTitled(stack, /needs attention/)).toHaveLength(1);
});

test('submissions that were switched off and on again are back with the next hourly sync', async () => {
  const { school } = stack;
  const dutiesOf = async (stored) => (await loadCourse(stored)).course.duties.length;
  const before = await dutiesOf(await stack.sync('routine'));
  const off = { ...school, switches: { ...school.switches, submissions: false } };
  await setSwitches(school, off.switches, null);
  expect([before > 0, await dutiesOf(await stack.settled())]).toEqual([true, 0]);
  await setSwitches(off, school.switches, null);
  await stack.settled();
  expect(await dutiesOf(await stack.sync('routine'))).toBe(before);
});

test('submitted text goes when its assignment stops being a goal prompt, though Canvas is failing', async () => {
  const goals = addAssignment(stack.course, 'Goals', { submissionType: 'online_text_entry' });
  submit(goals, stack.ordinaryIds[0], { text: 'Master the harpsichord', at: Date.now() - HOUR });
  const { key } = await stack.sync('routine');
  await saveSettings({ goalAssignmentIds: goals.id });
  await stack.settled();
  expect(await everythingHeld(key)).toContain('harpsichord');

  stack.world.courses.length = 0;
  await saveSettings({ goalAssignmentIds: '' });
  await expect(stack.settled()).rejects.toThrow('could not find');
  expect(await everythingHeld(key)).not.toMatch(/harpsichord/);
});

test('a sync that fails publishes nothing, and the page says why', async () => {
  const { generation } = await stack.stored();
  const [course] = stack.world.courses.splice(0);
  await expect(stack.sync('full')).rejects.toThrow('could not find');
  expect((await stack.stored()).generation).toEqual(generation);
  expect((await teacher.get('/this-week')).text).toContain('The last sync failed');
  stack.world.courses.push(course);
  expect((await stack.sync('full')).sync.error).toBeNull();
});

test('a course that has stopped syncing does not keep trying a failed "Sync now"', async () => {
  const { key } = await stack.stored();
  const ended = { 'generation.endAt': Date.now() - 15 * DAY, 'connection.since': 1 };
  await Courses.updateOne({ key }, ended);
  const [course] = stack.world.courses.splice(0);
  await expect(stack.sync('full')).rejects.toThrow('could not find');
  stack.world.courses.push(course);
  expect(workDue(await stack.stored(), Date.now() + HOUR)).toBe('none');
});

test('disconnecting gives the token back and keeps the settings', async () => {
  await saveSettings({ listLength: '4' });
  await teacher.post('/settings/disconnect');
  const { connection, settings } = await stack.stored();
  expect([connection, settings.listLength]).toEqual([null, 4]);
  expect(stack.sim.tokens).toMatchObject([{ revoked: true }]);
});
