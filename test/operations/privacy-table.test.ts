// Holds docs/privacy.md to its word. Each case plants a marker, lets the row's lifetime end or turns
// its switch, and searches every document of the database.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { eraseSchool, eraseStudent } from '../../server/actions/records/erase.ts';
import { setSwitches } from '../../server/actions/schools/set-switches.ts';
import { DAY, HOUR, MINUTE } from '../../server/course/time.ts';
import { addAssignment, grade, submit } from '../../server/demo/world/coursework.ts';
import { addTopic, deleteEntry, deleteTopic, post } from '../../server/demo/world/discussions.ts';
import { addGroupSet, addSection } from '../../server/demo/world/roster.ts';
import { Courses, saveSettings } from '../../server/store/courses.ts';
import { savePreferences } from '../../server/store/entered/student-choices.ts';
import { saveConfirmations } from '../../server/store/observed/confirmations.ts';
import { findSchool } from '../../server/store/schools.ts';
import { requestReport } from '../../server/store/study-reports.ts';
import { requestWork } from '../../server/store/work.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { holdersOf } from '../support/search.ts';
import { startStack } from '../support/stack.ts';
import { logIn } from '../support/tab.ts';
import { until } from '../support/until.ts';

const ROWS = readFileSync(new URL('../../docs/privacy.md', import.meta.url), 'utf8')
  .split(/\n\n/)
  .filter((block) => /^\| (Switch|Fields|Collection) /.test(block))
  .flatMap((table) => table.trim().split('\n').slice(2))
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  )
  .map((cells) => ({ name: cells[0].replaceAll('`', '').split(/[:,]/)[0], kept: cells.at(-1) }))
  .filter(({ kept }) => kept !== '' && kept !== 'always');

const covered = new Set();
function covering(names: string[], title: string, run) {
  for (const name of names) covered.add(name);
  test(title, run);
}

const SWITCHES = { grades: true, submissions: true, messaging: true, optOutStopsFlags: false };
const SMALL = { sample: { students: 8, weeks: 3, plantedShare: 0.3 } };
let stack, key, teacher;

beforeAll(async () => {
  const sample = { students: 14, weeks: 5, plantedShare: 0.3, turnover: 0 };
  stack = await startStack({ sample, school: { switches: SWITCHES } });
  teacher = await stack.connect();
  ({ key } = await stack.stored());
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const collection = (name) => mongoose.connection.collection(name);
const held = (...markers) =>
  Promise.all(markers.map(async (marker) => (await holdersOf(marker)).length > 0));

async function expectGoneAfter(markers: string[], end) {
  expect(await held(...markers)).toEqual(markers.map(() => true));
  await end();
  for (const marker of markers) expect([marker, await holdersOf(marker)]).toEqual([marker, []]);
}

async function turn(changes) {
  await setSwitches(await findSchool(stack.school.id), { ...SWITCHES, ...changes }, null);
  await stack.settled();
}

/** Marks every document that `work` adds to these collections. Gives the markers by collection. */
async function marking(names: string[], work) {
  const before = await Promise.all(names.map((name) => collection(name).distinct('_id')));
  await work();
  const markers = {};
  for (const [index, name] of names.entries()) {
    const marker = `${name} ${randomUUID()}`;
    const { matchedCount } = await collection(name).updateMany(
      { _id: { $nin: before[index] } },
      { $set: { marker } },
      { bypassDocumentValidation: true },
    );
    if (matchedCount > 0) markers[name] = marker;
  }
  return markers;
}

covering(['Sections and groups', 'Topics', 'Posts'], 'what is deleted in Canvas goes', async () => {
  const { course, ordinaryIds, cast } = stack;
  addSection(course, 'Aardvark section');
  addGroupSet(course, 'Set', { 'Bandicoot group': ordinaryIds.slice(0, 2) });
  const doomed = addTopic(course, 'Capybara topic', { authorId: cast.teacher });
  const kept = addTopic(course, 'Kept', { authorId: cast.teacher });
  const entry = post(kept, { authorId: ordinaryIds[0], text: 'A dugong remark' });
  await stack.sync('full');
  await expectGoneAfter(['aardvark', 'bandicoot', 'capybara', 'dugong'], async () => {
    course.sections.pop();
    course.groupSets.pop();
    deleteTopic(doomed);
    deleteEntry(kept, entry.id);
    await stack.sync('full');
  });
});

/** Enough students hand in the word for the learning paths to pick it up. */
async function handIn(title: string, word: string) {
  const assignment = addAssignment(stack.course, title, { submissionType: 'online_text_entry' });
  const text = `I want to study the ${word}. `.repeat(40);
  for (const id of stack.ordinaryIds) submit(assignment, id, { text, at: Date.now() - 9 * DAY });
  await saveSettings(key, { goalAssignmentIds: [assignment.id] });
  await stack.sync('full');
  expect((await holdersOf(word)).join()).toMatch(/duties.*pathStates/);
}

covering(
  ['submissions', 'Assignments', 'Results'],
  'submissions go with their switch, and so does all that was learned from them',
  async () => {
    await handIn('Echidna essay', 'flamingo');
    await expectGoneAfter(['echidna', 'flamingo', 'submit_assignment'], () =>
      turn({ submissions: false, grades: false }),
    );
  },
);

covering(['Submission text'], 'submitted words go when the prompt is no goal prompt', async () => {
  await handIn('Plans', 'gazelle');
  await expectGoneAfter(['gazelle'], async () => {
    await saveSettings(key, { goalAssignmentIds: [] });
    await stack.sync('rescore');
  });
});

for (const [name, end] of [
  ['grades', () => turn({ grades: false })],
  ['Final score and two assessment scores', () => saveSettings(key, { grades: null })],
]) {
  covering([name], `scores go with: ${name}`, async () => {
    const [first, second] = ['First', 'Second'].map((title) => addAssignment(stack.course, title));
    grade(first, stack.ordinaryIds[0], 61.803398);
    const grades = { firstAssignmentId: first.id, secondAssignmentId: second.id };
    await saveSettings(key, { grades });
    await stack.sync('routine');
    await expectGoneAfter(['61.803398', 'finalScore'], async () => {
      await end();
      await stack.sync('rescore');
    });
  });
}

const messageTo = (to, subject) => ({ key: randomUUID(), to, subject, body: 'A word' });

covering(['messaging'], 'with messaging off, nothing is sent or stored', async () => {
  await turn({ messaging: false });
  const answer = await teacher.post('/messages', messageTo(stack.ordinaryIds[0], 'Hoopoe'));
  expect([answer.status, await holdersOf('hoopoe')]).toEqual([422, []]);
  await turn({});
  await teacher.post('/messages', messageTo(stack.ordinaryIds[0], 'Hoopoe'));
  expect(await holdersOf('hoopoe')).toContain('messages');
});

covering(['optOutStopsFlags'], 'no flag is kept for those whose opt-out stops it', async () => {
  const flagged = (await loadCourse(await stack.stored())).snapshot.students.filter(
    ({ flags }) => flags.length > 0,
  );
  for (const { id } of flagged)
    await savePreferences({ courseKey: key, studentId: id }, { optedOut: true });
  await expectGoneAfter([flagged[0].flags[0].reason], () => turn({ optOutStopsFlags: true }));
});

covering(['goalNotes', 'goalDrafts', 'dismissals'], 'what a student takes back goes', async () => {
  const tab = await stack.launch(stack.ordinaryIds[1]);
  const formKey = randomUUID();
  await tab.post('/student/draft', { formKey, text: 'Half an ibex' });
  await expectGoneAfter(['ibex'], () => tab.post('/student/notes', { formKey, text: 'A jerboa' }));
  const note = (await loadCourse(await stack.settled())).results
    .get(stack.ordinaryIds[1])
    .notes.at(-1).noteId;
  await expectGoneAfter(['jerboa'], () => tab.post('/student/notes/delete', { note }));

  const { cardId: card } = await collection('cardViews').findOne({
    studentId: stack.ordinaryIds[1],
  });
  const { dismissals } = await marking(['dismissals'], () =>
    tab.post('/student/dismiss', { card }),
  );
  await expectGoneAfter([dismissals], () => tab.post('/student/undismiss', { card }));
});

const UNITS = { minute: MINUTE, hour: HOUR, day: DAY, year: 365 * DAY };
const TIMED = ROWS.flatMap(({ name, kept }) => {
  const spans = [...kept.matchAll(/(\d+) (minute|hour|day|year)/g)];
  const longest = Math.max(...spans.map(([, count, unit]) => count * UNITS[unit]));
  // A session expires within 12 hours.
  return spans.length > 0
    ? { name, longest: longest + (/expires/.test(kept) ? 12 * HOUR : 0) }
    : [];
});

covering(
  TIMED.map(({ name }) => name),
  'what is kept for a time goes after it',
  async () => {
    const [to] = stack.ordinaryIds;
    const markers = await marking(
      TIMED.map(({ name }) => name),
      async () => {
        const tab = await stack.launch(stack.cast.teacher);
        await logIn(stack.sim, { userId: to });
        await (
          await stack.launch(to)
        ).get(`/student/latest?topics=${[...stack.course.topics.keys()][0]}`);
        await tab.get(`/students/${to}`);
        await tab.post('/messages/draft', messageTo(to, 'Unsent'));
        await tab.post('/follow-ups/draft', { student: to, note: 'Unsaved' });
        await saveConfirmations(key, [{ key: 'timed', topicId: '1', mark: '', at: Date.now() }]);
        await requestReport({ courseKey: key, key: 'timed', sectionLimit: [], grades: null });
        await saveConfirmations(key, [{ key: 'timed', topicId: '1', mark: null, at: Date.now() }]);
        await collection('workers').insertOne({ name: 'one that was killed', seenAt: new Date() });
      },
    );
    expect(Object.keys(markers)).toEqual(TIMED.map(({ name }) => name));
    await until(async () => !(await collection('jobs').findOne({ name: 'study report' })));
    await expectGoneAfter(Object.values(markers), async () => {
      for (const { name, longest } of TIMED) {
        // What MongoDB does with each such index, once a minute.
        for (const index of await collection(name).indexes()) {
          if (index.expireAfterSeconds === undefined) continue;
          const [field] = Object.keys(index.key);
          const aged = [{ $set: { [field]: { $subtract: [`$${field}`, longest] } } }];
          await collection(name).updateMany({ marker: markers[name] }, aged);
          const before = new Date(Date.now() - 1000 * index.expireAfterSeconds);
          await collection(name).deleteMany({ [field]: { $lte: before } });
        }
      }
    });
  },
);

const WITH_COURSE = ROWS.filter(({ kept }) => /^course\b/.test(kept)).map(({ name }) => name);

covering([...WITH_COURSE, 'grants'], 'a purge leaves nothing of a course', async () => {
  const all = (await mongoose.connection.listCollections()).map(({ name }) => name);
  const named = WITH_COURSE.map(
    (name) => ({ People: 'attendance', Events: 'events' })[name] ?? name,
  );
  const names = [...named, 'grants', ...all.filter((name) => name.startsWith('rebuildable.'))];
  const campus = await stack.addCampus(SMALL);
  let courseKey;
  const markers = await marking(names, async () => {
    const tab = await campus.connect();
    const [id] = campus.ordinaryIds;
    await (await campus.launch(id)).post('/student/informed');
    await tab.post('/messages', messageTo(id, 'Hello'));
    ({ key: courseKey } = await campus.settled());
    // Those that this short visit has not filled.
    for (const name of named.filter((each) => !['courses', 'jobs'].includes(each))) {
      if (!(await collection(name).findOne({ courseKey })))
        await collection(name).insertOne({ courseKey }, { bypassDocumentValidation: true });
    }
  });
  expect(Object.keys(markers)).toEqual(expect.arrayContaining([...named, 'grants']));
  await expectGoneAfter([...Object.values(markers), courseKey], async () => {
    const due = { launchAt: 1, 'generation.postedAt': 1, purgeAt: Date.now() };
    await Courses.updateOne({ key: courseKey }, due);
    await requestWork(courseKey, 'rescore');
    await until(async () => !(await held(courseKey))[0]);
  });
});

covering(['schools', 'erasures'], 'erasing a school leaves neither it nor its marks', async () => {
  let school;
  const markers = await marking(['schools', 'erasures'], async () => {
    ({ school } = await stack.addCampus(SMALL));
    await eraseStudent(school.id, '1234', null);
  });
  await expectGoneAfter([markers.schools, markers.erasures], () =>
    eraseSchool(stack.config, school.id),
  );
});

test('every row with a switch or a lifetime has a case, and every collection a row', async () => {
  expect(ROWS.length).toBeGreaterThan(30);
  expect(ROWS.filter(({ name }) => !covered.has(name))).toEqual([]);
  const page = readFileSync(new URL('../../docs/privacy.md', import.meta.url), 'utf8');
  const names = (await mongoose.connection.listCollections()).map(({ name }) => name);
  const unlisted = (name) => !name.startsWith('rebuildable.') && !page.includes(`\`${name}\``);
  expect(names.filter(unlisted)).toEqual([]);
});
