import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { loadSurvey } from '../../server/actions/published/load.ts';
import { currentCards } from '../../server/actions/suggestions/current-cards.ts';
import { eraseStudent } from '../../server/actions/records/erase.ts';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { peopleById } from '../../server/course/people.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { HOUR } from '../../server/course/time.ts';
import { weeksOf } from '../../server/course/weeks.ts';
import { addSampleCourse } from '../../server/demo/sample/generate.ts';
import { limitedSectionIds } from '../../server/demo/world/access.ts';
import { addTopic, post } from '../../server/demo/world/discussions.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import { listAudit } from '../../server/store/audit.ts';
import {
  findCardViews,
  listCardViews,
  recordShown,
} from '../../server/store/observed/card-views.ts';
import { Courses, saveSettings } from '../../server/store/courses.ts';
import { listGoalNotes } from '../../server/store/entered/goal-notes.ts';
import { findOwnedRows } from '../../server/store/owned.ts';
import { savePreferences } from '../../server/store/entered/student-choices.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

let stack: Stack;
let teacher;
let courseKey: string;
let taken = 0;

beforeAll(async () => {
  stack = await startStack({
    sample: { students: 30, weeks: 4 },
    school: { policyUrl: 'https://school.example/policy' },
  });
  teacher = await stack.connect();
  courseKey = (await stack.stored()).key;
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);
beforeEach(() => void (taken = 0));

const cardIds = ({ document }) =>
  [...document.querySelectorAll('.suggestion [name=card]')].map((input) => input.value);
const loaded = async () => (await loadCourse(await stack.stored()))!;
const write = (tab, text, more = {}) =>
  tab.post('/student/notes', { formKey: randomUUID(), text, ...more });

async function nextStudent() {
  const id = stack.ordinaryIds[taken++];
  return { id, tab: await stack.launch(id), key: { courseKey, studentId: id } };
}

describe('cards', () => {
  test('"Not interested" brings the next card, lasts through a sync, and can be undone', async () => {
    const { tab } = await nextStudent();
    const [card, ...rest] = cardIds(tab.landing);
    const after = cardIds(await tab.post('/student/dismiss', { card }));
    expect(after).toHaveLength(5);
    expect(after.slice(0, 4)).toEqual(rest);
    expect(cardIds(await tab.post('/student/undismiss', { card }))).toContain(card);
    await tab.post('/student/dismiss', { card });
    await stack.sync('routine');
    expect(cardIds(await tab.get('/student'))).not.toContain(card);
    expect((await tab.post('/student/dismiss', { card: 'never-shown' })).status).toBe(404);
  });

  test('Undo brings a card back at once, with no analysis, even after one has left it out', async () => {
    const { tab } = await nextStudent();
    const [card] = cardIds(tab.landing);
    const before = (await stack.settled()).work.edits;
    await tab.post('/student/dismiss', { card });
    await stack.sync('full');
    expect(cardIds(await tab.post('/student/undismiss', { card }))[0]).toBe(card);
    expect(cardIds(await tab.get('/student'))).toContain(card);
    expect((await stack.stored()).work.edits).toBe(before);
  });

  test('the page reads each collection once, and writes only for cards that are new', async () => {
    const { tab, key } = await nextStudent();
    await tab.post('/student/draft', { formKey: randomUUID(), text: 'Half' });
    const operations = async () => {
      const made = [];
      mongoose.set('debug', (collection, method, subject) => {
        if (JSON.stringify(subject).includes(key.studentId)) made.push(`${method} ${collection}`);
      });
      await tab.get('/student');
      mongoose.set('debug', false);
      return made;
    };
    const reads = await operations();
    expect(reads).toEqual([...new Set(reads)]);
    expect(reads.length).toBeLessThanOrEqual(9);
    expect(reads.filter((each) => !/^(find|aggregate)/.test(each))).toEqual([]);
    await mongoose.connection.collection('cardViews').deleteMany(key);
    expect(await operations()).toEqual([...reads, 'insertMany cardViews']);

    // A second tab that raced with the first.
    const [first] = await listCardViews(courseKey, [key.studentId]);
    await recordShown(key, [first.cardId, 'another'], first.shownAt + 1);
    const views = await findCardViews(key);
    expect(views.map(({ cardId }) => cardId)).toContain('another');
    expect(views.filter(({ cardId }) => cardId === first.cardId)).toMatchObject([first]);
  });

  test('a mention names neither the opted out, nor another section’s student to a limited TA', async () => {
    const { course } = await loaded();
    const sectionIds = limitedSectionIds(stack.course, stack.cast.limitedTa)!;
    const people = stack.ordinaryIds.map((id) => peopleById(course).get(id)!);
    const isInside = (person) => person.sectionIds.some((id) => sectionIds.includes(id));
    const [reader, writer] = people.filter(isInside).slice(-2);
    const named = people.findLast((person) => !isInside(person))!;
    const prompt = addTopic(stack.course, 'Due within the hour', {
      authorId: stack.cast.teacher,
      graded: true,
    });
    prompt.assigning.dueAt = Date.now() + HOUR;
    post(prompt, { authorId: reader.id, text: 'Mine' });
    post(prompt, { authorId: writer.id, text: 'had this idea', mentionIds: [named.id] });
    await stack.sync('routine');

    const [tab, ta] = [await stack.launch(reader.id), await stack.launch(stack.cast.limitedTa)];
    expect(tab.landing.text).toContain(`@${named.name} had this idea`);
    expect((await ta.get(`/students/${reader.id}/preview`)).text).toContain('@classmate had');
    const key = { courseKey, studentId: named.id };
    await savePreferences(key, { optedOut: true });
    const { text } = await tab.get('/student');

    expect(text).toContain('@classmate had this idea');
    expect(text).not.toContain(named.name);
  });

  test('an opt-out empties their page and takes them off every other, before any new analysis', async () => {
    const [stored, before] = [await stack.stored(), await loaded()];
    const everyCard = async () =>
      [
        ...(
          await currentCards({ config: stack.config, stored, now: Date.now() }, stack.ordinaryIds)
        ).values(),
      ].flat();
    const { authorId } = (await everyCard()).findLast(
      (card) => card.authorId && stack.ordinaryIds.includes(card.authorId),
    )!;
    const tab = await stack.launch(authorId!);
    const page = await tab.post('/student/opt-out', { optedOut: 'true' });
    expect(page.text).toContain('You have opted out');
    expect(cardIds(page)).toEqual([]);
    expect(JSON.stringify(await everyCard())).not.toContain(
      peopleById(before.course).get(authorId!)!.name,
    );

    await stack.settled();
    const back = await tab.post('/student/opt-out', { optedOut: 'false' });
    expect(cardIds(back).length).toBeGreaterThan(0);
  });

  test('under post-first the prompt shows, and its threads once the student has posted', async () => {
    const { id, tab } = await nextStudent();
    const prompt = addTopic(stack.course, 'Due tonight', {
      authorId: stack.cast.teacher,
      postFirst: true,
      graded: true,
    });
    prompt.assigning.dueAt = Date.now() + HOUR;
    post(prompt, { authorId: stack.ordinaryIds.at(-1)!, text: 'Hidden until you post' });
    await stack.sync('routine');
    const locked = await tab.get('/student');
    expect(cardIds(locked)[0]).toBe(`prompt-${prompt.id}`);
    expect(locked.text).not.toContain('Hidden until');
    post(prompt, { authorId: id, text: 'Mine' });
    await stack.sync('full');
    expect((await tab.get('/student')).document.querySelector('.suggestion').textContent).toContain(
      'Hidden until you post',
    );
  });

  test('none outlasts its audience, and the page says why it has none', async () => {
    const { id, tab } = await nextStudent();
    const stored = await stack.settled();
    expect(
      (await currentCards({ config: stack.config, stored, now: Date.now() + 4 * HOUR }, [id])).get(
        id,
      ),
    ).toEqual([]);

    await saveSettings(courseKey, { excludedTopicIds: [...stack.course.topics.keys()] });
    expect((await tab.get('/student')).text).toContain('Nothing new to join');
    await Courses.updateOne({ key: courseKey }, { 'generation.syncedAt': Date.now() - 4 * HOUR });
    expect((await tab.get('/student')).text).toContain('Suggestions are paused');
    await Courses.updateOne({ key: courseKey }, { generation: stored.generation });
    await saveSettings(courseKey, { excludedTopicIds: [], suggestions: false });
    const off = await tab.get('/student');

    expect(off.text).toContain('Suggestions are off');

    const { course } = addSampleCourse(stack.world, { students: 4, weeks: 1, groupSize: 0 });
    const early = await stack.launch(idsWithRole(course, 'student')[0], { courseId: course.id });
    expect(early.landing.text).toContain('Not ready yet');
  });
});

describe('goal notes', () => {
  test('are written once, prompted gently, edited and deleted, and reach the analysis', async () => {
    const { id, tab } = await nextStudent();
    const formKey = randomUUID();
    await write(tab, 'The readings were <b>long</b> this week.', { formKey });
    const saved = await write(tab, 'The readings were <b>long</b> this week.', { formKey });
    expect(saved.text).toMatch(/<b>long<\/b>.*add a goal/);
    const [note, ...others] = await listGoalNotes(courseKey, id);
    expect(others).toEqual([]);

    const { tab: classmate } = await nextStudent();
    await classmate.post('/student/notes/delete', { note: note.id });
    expect((await write(classmate, 'Not mine to edit', { note: note.id })).text).not.toContain(
      'readings were',
    );
    expect(await listGoalNotes(courseKey, id)).toEqual([note]);

    expect(
      (await write(tab, 'My goal is to learn how to map heat in my city.', { note: note.id })).text,
    ).not.toContain('add a goal');
    await stack.settled();
    const [edited] = await listGoalNotes(courseKey, id);
    expect((await loaded()).results.get(id)!.notes).toContainEqual(
      expect.objectContaining({ noteId: edited.id, hasGoal: true }),
    );
    await tab.post('/student/notes/delete', { note: edited.id });
    expect(await listGoalNotes(courseKey, id)).toEqual([]);
  });

  test('an empty or overlong one is refused, and a draft that arrives after its save is dropped', async () => {
    const { id, tab } = await nextStudent();
    expect((await write(tab, '  ')).text).toContain('Write a few words');
    expect((await write(tab, 'x'.repeat(2001))).text).toContain('2000 characters');
    const formKey = randomUUID();
    await write(tab, 'Whole', { formKey });
    await tab.post('/student/draft', { formKey, text: 'Who' });
    expect((await tab.get('/student')).text).not.toContain('You had started');
    const [note] = await listGoalNotes(courseKey, id);
    expect((await tab.post('/student/notes/delete', { note: note.id })).text).not.toContain(
      'You had started',
    );
  });
});

describe('privacy', () => {
  test('the notice links the policy, and shows until it is acknowledged', async () => {
    const { tab } = await nextStudent();
    expect(tab.landing.document.querySelector('#privacy [open] a').getAttribute('href')).toBe(
      'https://school.example/policy',
    );
    expect((await tab.post('/student/informed')).document.querySelector('#first-use')).toBeNull();
  });

  test("the download holds the student's own acts, and no classmate or judgement", async () => {
    const { id, tab } = await nextStudent();
    await write(tab, '=1+1');
    await tab.post('/student/dismiss', { card: cardIds(tab.landing)[0] });
    const { html: file } = await tab.get('/student/activity');
    for (const words of [
      'Posted',
      'Submitted an assignment',
      'Was shown a suggestion',
      'Hid a',
      "'=1+1",
    ])
      expect(file).toContain(words);
    const { posts } = (await loaded()).course;
    expect(file.match(/Z,(Posted|Replied),/g)).toHaveLength(
      posts.filter(({ authorId }) => authorId === id).length,
    );
    expect(file).not.toMatch(/setter|bystander|get.asset|flagged/i);
  });

  test('a preview, "Act as user" and Student View count nothing and show no draft', async () => {
    const [id] = stack.ordinaryIds;
    const acting = () => stack.launch(id, { realUserId: stack.cast.admin });
    const preview = await teacher.get(`/students/${id}/preview`);
    expect(cardIds(preview)).toHaveLength(5);
    expect(cardIds((await acting()).landing)).toHaveLength(5);
    expect((await stack.launch(stack.cast.testStudent)).landing.text).toContain(
      'This is Student View',
    );
    for (const studentId of [id, stack.cast.testStudent])
      expect(await listCardViews(courseKey, [studentId])).toEqual([]);
    expect(await listAudit(stack.school.id, { userId: id })).toContainEqual(
      expect.objectContaining({ action: 'preview' }),
    );

    await (
      await stack.launch(id)
    ).post('/student/draft', { formKey: randomUUID(), text: 'Half a thought' });
    expect(
      (await teacher.get(`/students/${id}/preview`)).text + (await acting()).landing.text,
    ).not.toContain('Half a thought');
  });

  test('an erased student stores nothing new', async () => {
    const { id } = await nextStudent();
    await eraseStudent(stack.school.id, id, null);
    const tab = await stack.launch(id);
    expect(tab.landing.text).toMatch(/erased/);
    for (const path of ['notes', 'draft', 'opt-out', 'informed'])
      await tab.post(`/student/${path}`, { formKey: randomUUID(), text: 'Hello' });
    expect(await findOwnedRows({ courseKeys: [courseKey], studentId: id }, ['sessions'])).toEqual(
      {},
    );
  });
});

describe('staff pages', () => {
  const funnel = async (tab) =>
    [...(await tab.get('/impact')).document.querySelectorAll('.funnel b')].map((b) =>
      parseInt(b.textContent),
    );

  test('"Did it help?" counts a card once as shown, opened and joined', async () => {
    const { id, tab } = await nextStudent();
    const card = cardIds(tab.landing).find((each) => /^\d/.test(each));
    for (const each of [card, card, 'never-shown'])
      await tab.post('/student/opened', { card: each });
    const { topic } = threadsOf((await loaded()).course).get(card)!;
    await sleep(1000); // Canvas dates a post to the second.
    post(stack.course.topics.get(topic.id)!, { authorId: id, parentId: card, text: 'Good point' });
    await stack.sync('full');
    expect(await funnel(teacher)).toEqual([5, 1, 1]);
  });

  test('"Did it help?" charts the weeks from the first card on', async () => {
    const { key } = await nextStudent();
    await recordShown(key, ['old-1', 'old-2'], weeksOf((await loaded()).course).at(-3)!.from);
    const { document, text } = await teacher.get('/impact');
    expect(text).toContain('The last week is not over');
    const shown = [...document.querySelectorAll('#impact tbody tr')].map((row) =>
      Number(row.children[1].textContent),
    );
    expect(shown).toEqual([2, 0, 5]);
    expect(document.querySelector('main figure svg circle')).not.toBeNull();
  });

  test("groups download in Canvas's columns, and the export is audited", async () => {
    const [header, ...rows] = (await teacher.get('/groups/import.csv?size=3')).html
      .trim()
      .split('\r\n');
    expect(header).toBe('name,canvas_user_id,group_name');
    expect(rows.map((row) => row.split(',').at(-2)).sort()).toEqual(
      [...(await loaded()).results.keys()].sort(),
    );
    expect(await listAudit(stack.school.id)).toContainEqual(
      expect.objectContaining({ detail: 'groups of 3' }),
    );
    expect((await teacher.get('/groups?size=1')).status).toBe(422);
    expect(
      (await teacher.get(`/groups?student=${stack.ordinaryIds[0]}`)).document.querySelectorAll(
        '#partners li',
      ),
    ).toHaveLength(5);
  });

  test('the map, the partners and the groups say when students work', async () => {
    const workingTimes = await loadSurvey(await stack.stored(), 'workingTimes');
    const timesOf = (link) =>
      workingTimes.find(({ id }) => link.href === `/students/${id}`)?.times ?? [];
    const map = (await teacher.get('/class-map?arrange=similarity')).document;
    const counts = [...map.querySelectorAll('#working-times summary')].map(({ textContent }) =>
      parseInt(textContent),
    );
    expect(counts.reduce((a, b) => a + b)).toBe(workingTimes.length);

    const { document } = await teacher.get(`/groups?size=15&student=${workingTimes[0].id}`);
    expect(document.querySelector('#partners .when')).not.toBeNull();
    for (const partner of document.querySelectorAll('#partners li')) {
      const isKnown = timesOf(partner.querySelector('a')).length > 0;
      expect(partner.querySelector('.when') !== null).toBe(isKnown);
    }
    const sentence = document.querySelector('.grid .when');
    const [, count, time] = /^(\d+) of \d+ work (.+)$/.exec(sentence.textContent);
    const members = [...sentence.parentElement.querySelectorAll('a')];
    expect(members.filter((link) => timesOf(link).includes(time))).toHaveLength(Number(count));
  });

  test('the groups page says when a group holds only isolated students', async () => {
    expect((await teacher.get('/groups')).text).not.toContain('So many');
    const sample = { students: 8, weeks: 4, groupSize: 0, plantedShare: 0.75, habits: ['absent'] };
    const { course, cast } = addSampleCourse(stack.world, {
      ...sample,
      coursework: false,
      turnover: 0,
    });
    const tab = await stack.connect({ userId: cast.teacher, courseId: course.id });
    const { document, text } = await tab.get('/groups?size=2');
    const stranded = [...document.querySelectorAll('.grid .card')].filter(
      (group) => group.querySelectorAll('.badge.warning').length === 2,
    );
    expect(text).toContain(`isolated that ${stranded.length} groups have`);
  });

  test('a section-limited TA learns of nobody outside their sections', async () => {
    const tab = await stack.launch(stack.cast.limitedTa);
    const { course, results } = await loaded();
    const sectionIds = limitedSectionIds(stack.course, stack.cast.limitedTa)!;
    const students = course.people.filter(({ id }) => results.has(id));
    const inside = students.filter((each) => each.sectionIds.some((id) => sectionIds.includes(id)));
    const outside = students.filter((each) => !inside.includes(each));
    for (const path of [
      '/groups/import.csv',
      `/groups?student=${inside[0].id}`,
      ...inside.map(({ id }) => `/students/${id}/preview`),
    ]) {
      const { status, html } = await tab.get(path);
      expect([status, outside.filter(({ name }) => html.includes(name))]).toEqual([200, []]);
    }
    for (const path of [`/students/${outside[0].id}/preview`, `/groups?student=${outside[0].id}`])
      expect((await tab.get(path)).status).toBe(404);
    for (const some of [inside, outside])
      await stack.launch(some.find(({ id }) => stack.ordinaryIds.includes(id)).id);
    expect([(await funnel(tab))[0], (await funnel(teacher))[0]]).toEqual([5, 10]);
  });
});
