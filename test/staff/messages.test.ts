import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { discussionsOf } from '../../server/course/discussions.ts';
import { currentDiscussions } from '../../server/course/requirements.ts';
import { DAY } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { greetingNameOf } from '../../server/pages/messages/greeting.ts';
import { linksAmong } from '../../server/pages/messages/letters.ts';
import { unknownPlaceholderIn } from '../../server/pages/messages/placeholders.ts';
import { reminderPath } from '../../server/pages/messages/reminders.ts';
import { situationOf } from '../../server/pages/messages/wording.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { formIn } from '../support/tab.ts';

test.each([
  ['Ada Okonkwo', 'Ada'],
  ['Dr. Ada Okonkwo', 'Ada'],
  ['Okonkwo, Ada', 'Ada'],
  ['Okonkwo, Dr. Ada N.', 'Ada'],
  ['Ada Okonkwo, PhD', 'Ada'],
  ['Okonkwo, Jr., Ada', 'Ada'],
  ['Nguyen, Ma', 'Ma'],
  ['J. Robert Smith', 'Robert'],
  ['Dr. Okonkwo', 'Dr. Okonkwo'],
  ['(she/her) Ada Okonkwo', 'Ada'],
  ['王小明', '王小明'],
  ['ada@example.test', 'there'],
  ['', 'there'],
])('"%s" is greeted as %s', (name, greeted) => expect(greetingNameOf(name)).toBe(greeted));

test.each([
  ['Hi {First Name}, is {1, 2} in {x}?', undefined],
  ['Hi {frist name}', '{frist name}'],
  ['Hola {nombre}', '{nombre}'],
  ['Hi {{first name}}', '{{first name}}'],
  ['Hi [first name],', '[first name]'],
  ['Hi {first name,', '{first name'],
])('the unknown placeholder in "%s" is %s', (text, unknown) =>
  expect(unknownPlaceholderIn(text)).toBe(unknown),
);

test('only someone who answers nobody is advised to, and no contact repeats the last', () => {
  const flagKinds = ['unanswered'];
  expect([27, 0].map((given) => situationOf({ flagKinds, given, contacts: 0 }))).toEqual([
    'unanswered',
    'answers-nobody',
  ]);
  const series = [0, 1, 2, 3, 4].map((contacts) => situationOf({ flagKinds, given: 1, contacts }));
  expect(series.filter((situation, index) => situation === series[index - 1])).toEqual([]);
});

test('someone who relies on one classmate is not sent that classmate’s post', () => {
  const cards = ['usual', 'second', 'third', 'fourth'].map((authorId) => ({
    target: { kind: 'thread' },
    title: 'Week 3',
    answerBy: authorId,
    authorId,
    url: `/${authorId}`,
  }));
  expect(linksAmong(cards, () => true, 'usual')).toEqual([
    'Week 3 (second)\n/second',
    'Week 3 (third)\n/third',
  ]);
});

describe('in a course that requires two replies', () => {
  let stack, teacher, course, results;

  beforeAll(async () => {
    const world = generateWorld({
      students: 20,
      weeks: 7,
      daysIntoWeek: 2,
      plantedShare: 0.2,
      habits: ['absent', 'unanswered', 'answers-nobody', 'dependent'],
      checkpoints: true,
      coursework: false,
      groupSize: 0,
      turnover: 0,
    });
    world.users.get(world.planted[0].studentId).name = 'Yılmaz, Ayşe';
    stack = await startStack({ world, behaviour: { throttleStatus: null } });
    teacher = await stack.connect();
    ({ course, results } = await loadCourse(await stack.stored()));
  });
  afterAll(() => stack?.stop());
  restoreBeforeEach(() => stack);

  const collection = (name) => mongoose.connection.collection(name);

  const planted = (kind) => stack.planted.find((each) => each.kind === kind);
  const compose = (...ids) => teacher.get(`/messages/new?${ids.map((id) => `to=${id}`).join('&')}`);
  const previewIn = ({ document }) => document.querySelector('#letter .prose').textContent;
  const sentTo = (id) =>
    stack.world.conversations
      .filter(({ participantIds }) => participantIds.includes(id))
      .map(({ messages }) => messages[0].body);

  test('a draft agrees with the requirement, and what is previewed is what is sent', async () => {
    const { studentId } = planted('answers-nobody');
    // On a busy machine, the first page may open before its links are confirmed.
    await teacher.post('/messages/preview', formIn(await compose(studentId), '/messages'));
    const page = await compose(studentId);
    expect(previewIn(page)).toMatch(/asks for .*2 replies to classmates/);
    await teacher.post('/messages', formIn(page, '/messages'));
    expect(sentTo(studentId)).toEqual([previewIn(page)]);
    expect(previewIn(await compose(studentId))).toContain('reached out before');
  });

  test('for a student whom nobody answers, replying comes first', async () => {
    const { studentId } = planted('unanswered');
    const { document } = await teacher.get(`/students/${studentId}`);
    const first = document.querySelector('.summary .button');
    const [, postId] = /entry_id=(\d+)/.exec(first.getAttribute('href'));
    expect(course.posts.find(({ id }) => id === postId).authorId).toBe(studentId);
  });

  test('own wording, saved from one student’s draft, greets the next by their own name', async () => {
    const [first, second] = stack.ordinaryIds;
    const [one, two] = [first, second].map((id) => stack.world.users.get(id).name.split(' ')[0]);
    const form = formIn(await compose(first), '/messages');
    form.set('body', `Hola ${one}, ¿qué tal {course}?`);
    form.set('part', '0');
    await teacher.post('/messages/wording', form);
    const next = await compose(second);
    expect(previewIn(next).split('\n')[0]).toBe(`Hola ${two}, ¿qué tal ${stack.course.name}?`);
    const ta = await stack.launch(stack.cast.ta);
    expect((await ta.get(`/messages/new?to=${second}`)).text).not.toContain('Hola');
    expect(previewIn(await teacher.post('/messages/wording/forget', form))).toContain(`Hi ${one},`);
  });

  test('an unknown placeholder stops the whole message, which is kept', async () => {
    const form = formIn(await compose(...stack.ordinaryIds.slice(0, 2)), '/messages');
    form.set('body', 'Hi {firstname}');
    const page = await teacher.post('/messages', form);
    expect([page.status, stack.world.conversations]).toEqual([422, []]);
    expect(page.text).toContain('does not know the placeholder {firstname}');
    expect(formIn(page, '/messages').get('body')).toBe('Hi {firstname}');
  });

  test('a reminder reaches each student who owes it once, and marks nobody contacted', async () => {
    const [discussion] = currentDiscussions(course, discussionsOf(course), Date.now());
    const path = reminderPath(discussion.id, 'first-post', '/everyone');
    const forms = [await teacher.get(path), await teacher.get(path)].map((page) =>
      formIn(page, '/messages'),
    );
    const ids = forms[0].getAll('to').flatMap((part) => part.split(' '));
    expect(ids).toContain(planted('absent').studentId);
    const page = await teacher.post('/messages', forms[0]);
    await teacher.post('/messages', forms[1]);
    expect(page.text).toContain(`Reminder sent to ${ids.length} student`);
    expect(ids.map((id) => sentTo(id).length)).toEqual(ids.map(() => 1));
    expect(sentTo(ids[0])[0]).toMatch(/asks for a first post \(due .*\) and 2 replies/);
    expect((await teacher.get(path)).text).toContain('Nobody is left to remind');
    expect(await collection('followUps').countDocuments()).toBe(0);
  });

  test('a student whom contact has not reached has a summary, without the team’s notes', async () => {
    const { studentId: student } = planted('absent');
    const summary = async () =>
      (await teacher.get(`/students/${student}`)).document.querySelector('#referral-text');
    await teacher.post('/follow-ups', {
      student,
      key: randomUUID(),
      kind: 'contacted',
      note: 'Between us',
    });
    expect(await summary()).toBeNull();
    await collection('followUps').updateMany({}, { $inc: { at: -15 * DAY } });
    const { textContent } = await summary();
    expect(textContent).toContain(results.get(student).flags[0].reason);
    expect(textContent).toContain(stack.world.users.get(stack.cast.teacher).name);
    expect(textContent).not.toMatch(/Between us|%/);
  });

  test.each(['Yilmaz', 'ayse yilmaz', 'Yılmaz, Ayşe', 'Ayse,Yilmaz'])(
    'a search for "%s" finds her',
    async (words) => {
      const { document } = await teacher.get(`/everyone?q=${encodeURIComponent(words)}`);
      expect([...document.querySelectorAll('.roster bdi')].map((name) => name.textContent)).toEqual(
        ['Yılmaz, Ayşe'],
      );
    },
  );
});
