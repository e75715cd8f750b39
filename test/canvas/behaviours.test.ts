// What Canvas's source says that a reader of its API reference would not expect.
import { expect, test } from '@jest/globals';
import {
  isOfferable,
  offerContextOf,
} from '../../server/analysis/suggestions/cards/eligibility.ts';
import { isWaiting } from '../../server/course/answers.ts';
import { accessTo } from '../../server/course/audience.ts';
import { exchangesOf } from '../../server/course/exchanges.ts';
import { threadsOf, topicsById } from '../../server/course/threads.ts';
import { DAY, HOUR, WEEK } from '../../server/course/time.ts';
import { mayPost } from '../../server/demo/world/access.ts';
import { assignedToEveryone, override } from '../../server/demo/world/assigning.ts';
import {
  addAssignment,
  addModule,
  assess,
  comment,
  submit,
} from '../../server/demo/world/coursework.ts';
import { addTopic, deleteEntry, post, reply } from '../../server/demo/world/discussions.ts';
import {
  activeEnrolments,
  addGroupSet,
  enrolmentsOf,
  idsWithRole,
} from '../../server/demo/world/roster.ts';
import { NOW, useSimulator } from './school.ts';
import { courseFrom, disagreements } from './truth.ts';

const simulate = useSimulator();

function open() {
  const school = simulate({ weeks: 1, groupSize: 0, coursework: false, turnover: 0 });
  const read = async (depth: 'full' | 'routine' = 'full') =>
    courseFrom((await school.sync(depth)).facts, school.world.clock.now());
  const ids = idsWithRole(school.course, 'student');
  const inSection = (index: number) =>
    ids.filter(
      (id) =>
        activeEnrolments(school.course, id)[0]!.sectionId === school.course.sections[index]!.id,
    );
  const mayPostIn = async ({ id }: { id: string }) => {
    const course = await read();
    return ids.filter(
      (each) => accessTo(course, topicsById(course).get(id)!, each, course.asOf) === 'reply',
    );
  };
  return { ...school, read, ids: ids as [string, string, string, string], inSection, mayPostIn };
}

test('under "Disallow threaded replies" no post is offered or waiting', async () => {
  const {
    course,
    read,
    ids: [ann, bob],
  } = open();
  const topic = addTopic(course, 'Flat', { threaded: false });
  const entry = post(topic, { authorId: ann, text: 'Mine' });
  const other = post(topic, { authorId: bob, text: 'And mine' });
  const question = addTopic(course, 'Help', { threaded: false, authorId: ann, text: 'Anyone?' });
  const stateOf = async (threadId: string) => {
    const now = await read('routine');
    const thread = threadsOf(now).get(threadId)!;
    return [isOfferable(offerContextOf(now), thread), isWaiting(now, thread, NOW)];
  };

  expect(await stateOf(entry.id)).toEqual([false, false]);
  // A student's own topic is answered by posting to it.
  expect(await stateOf(`topic-${question.id}`)).toEqual([true, true]);
  post(topic, { authorId: ann, parentId: other.id, text: 'From before the setting' });
  expect(await stateOf(entry.id)).toEqual([true, true]);
});

test.each([0, 1])(
  "an extension for a student of section %i leaves a section's module to that section",
  async (index) => {
    const { course, inSection, mayPostIn } = open();
    const extended = inSection(index)[0]!;
    const extension = override(
      course,
      { kind: 'students', ids: [extended] },
      { dueAt: NOW + WEEK },
    );
    const assigning = {
      ...assignedToEveryone({ dueAt: NOW + DAY }),
      onlyVisibleToOverrides: true,
      overrides: [extension],
    };
    const topic = addTopic(course, 'Lab report', { graded: true, assigning });
    const overrides = [override(course, { kind: 'section', id: course.sections[0]!.id })];
    addModule(course, 'Lab', { topicIds: [topic.id], overrides });
    expect(new Set(await mayPostIn(topic))).toEqual(new Set([...inSection(0), extended]));
  },
);

test('a reply to a third-level post is credited to its author, even once that is deleted', async () => {
  const {
    course,
    read,
    ids: [ann, bob, cy, dee],
  } = open();
  const topic = addTopic(course, 'Deep');
  const first = post(topic, { authorId: ann, text: 'One' });
  const second = reply(topic, first.id, { authorId: bob, text: 'Two' });
  const third = reply(topic, second.id, { authorId: cy, text: 'Three' });
  const fourth = reply(topic, third.id, { authorId: dee, text: 'Four' });
  const fifth = reply(topic, fourth.id, { authorId: cy, text: 'Five' });
  const aside = reply(topic, second.id, { authorId: dee, text: 'has a point', mentionIds: [ann] });
  expect(fourth.parentId).toBe(second.id);
  const credited = async () => {
    const exchanges = exchangesOf(await read());
    return [fourth, fifth, aside].map(({ id }) =>
      exchanges.filter(({ postId }) => postId === id).map(({ kind, toId }) => `${kind} ${toId}`),
    );
  };
  const rest = [[`reply ${dee}`], [`reply ${bob}`, `mention ${ann}`]];
  expect(await credited()).toEqual([[`reply ${cy}`], ...rest]);
  deleteEntry(topic, third.id);
  expect(await credited()).toEqual([[`mention ${cy}`], ...rest]);
});

test.each(['named', 'anonymous'] as const)(
  'a %s review by rubric is one exchange, which keeps its date',
  async (peerReviews) => {
    const {
      course,
      world,
      read,
      ids: [ann, bob, cy, dee],
    } = open();
    const essay = addAssignment(course, 'Essay', {
      peerReviews,
      assigning: assignedToEveryone({ dueAt: NOW - DAY }),
    });
    submit(essay, ann, { at: NOW - 2 * DAY });
    assess(essay, { ownerId: ann, assessorId: bob, at: NOW - HOUR });
    assess(essay, { ownerId: ann, assessorId: cy, at: NOW - HOUR });
    comment(essay, { ownerId: ann, authorId: cy, text: 'See the rubric.', at: NOW - HOUR });
    assess(essay, { ownerId: ann, assessorId: dee, at: null });
    const reviews = async (depth: 'full' | 'routine') => {
      const exchanges = exchangesOf(await read(depth)).filter(({ kind }) => kind === 'comment');
      world.clock.advance(HOUR);
      return exchanges.map(({ fromId, toId, at }) => [fromId, toId, at - NOW]);
    };
    const owner = peerReviews === 'named' ? ann : null;
    const earlier = [
      [bob, owner, -DAY],
      [cy, owner, -HOUR],
    ];
    expect(await reviews('full')).toEqual(earlier);
    assess(essay, { ownerId: ann, assessorId: dee, at: world.clock.now() });
    expect(await reviews('routine')).toEqual([...earlier, [dee, owner, HOUR]]);
    expect(await reviews('full')).toEqual([...earlier, [dee, owner, HOUR]]);
  },
);

test.each([
  ['starts early', { startAt: NOW + WEEK, endAt: NOW + 9 * WEEK }],
  ['ends late', { startAt: NOW - 9 * WEEK, endAt: NOW - DAY }],
])('a section that %s may post, while the rest of the course may not', async (_name, dates) => {
  const { course, inSection, mayPostIn } = open();
  const own = inSection(1);
  const topic = addTopic(course, 'For all');
  Object.assign(course, { ...dates, restrictToDates: true });
  course.sections[1]!.dates = { startAt: NOW - WEEK, endAt: NOW + DAY };
  expect(own.every((id) => mayPost(topic, id))).toBe(true);
  expect(await mayPostIn(topic)).toEqual(own);
});

test("a term's dates for students replace its own", async () => {
  const { course, ids, mayPostIn } = open();
  const topic = addTopic(course, 'For all');
  course.term = { endAt: NOW - DAY, forStudents: { endAt: NOW + DAY } };
  expect(await mayPostIn(topic)).toEqual(ids);
  course.term = { startAt: NOW - DAY, forStudents: { startAt: NOW + DAY } };
  expect(await mayPostIn(topic)).toEqual([]);
});

test('an enrolment without its user stops nothing', async () => {
  const {
    course,
    read,
    ids: [ann],
  } = open();
  const before = await read();
  enrolmentsOf(course, ann)[0]!.lacksUser = true;
  const after = await read();
  expect([after.people, after.gaps]).toEqual([before.people, before.gaps]);
});

test('without the right to manage tags, a topic for a tag is offered to nobody, and named', async () => {
  const {
    course,
    cast,
    sync,
    ids: [ann],
  } = open();
  const [tag] = addGroupSet(course, 'Time', { More: [ann] }, { tags: true }).groups;
  const overrides = [override(course, { kind: 'group', id: tag!.id })];
  const topic = addTopic(course, 'Tagged', {
    assigning: { ...assignedToEveryone(), onlyVisibleToOverrides: true, overrides },
  });
  await sync('full');
  enrolmentsOf(course, cast.teacher)[0]!.denied = ['manage_tags_manage'];
  const { facts } = await sync('full');
  expect(disagreements(facts, course)).toEqual([
    { title: 'Tagged', id: ann, kith: 'none', canvas: 'reply' },
  ]);
  expect(facts.gaps).toContainEqual(
    expect.objectContaining({ source: 'audience', topicId: topic.id }),
  );
});
