import { describe, expect, test } from '@jest/globals';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import type { CanvasReading } from '../../server/canvas/reading.ts';
import { scopesFor } from '../../server/canvas/scopes.ts';
import { accessTo } from '../../server/course/audience.ts';
import { exchangesOf } from '../../server/course/exchanges.ts';
import { isEnrolled } from '../../server/course/people.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../server/course/time.ts';
import { randomFaults } from '../../server/demo/simulator/faults.ts';
import { copyCourse } from '../../server/demo/world/copy-course.ts';
import {
  addAssignment,
  addModule,
  comment,
  grade,
  submit,
} from '../../server/demo/world/coursework.ts';
import {
  addTopic,
  deleteEntry,
  editEntry,
  like,
  post,
} from '../../server/demo/world/discussions.ts';
import {
  drop,
  enrol,
  enrolmentsOf,
  idsWithRole,
  reEnrol,
  visit,
} from '../../server/demo/world/roster.ts';
import { addUser } from '../../server/demo/world/world.ts';
import { randomChanges } from './changes.ts';
import { ALL_SCOPES, NOW, useSimulator } from './school.ts';
import type { School } from './school.ts';
import { courseFrom, expectGroundTruth } from './truth.ts';

const open = useSimulator();
const seeds = fc.noShrink(fc.integer({ min: 1, max: 1e9 }));

describe('against the ground truth', () => {
  test('a course with every feature, in short pages, with views still to be built', async () => {
    const { simulator, course, sync } = open({
      everyFeature: true,
      students: 30,
      weeks: 6,
      turnover: 0.1,
    });
    Object.assign(simulator.behaviour, { maxPerPage: 20, viewBuildMs: 0 });
    const { facts, memory } = await sync('full');

    expectGroundTruth(facts, course);
    expect(new Set(facts.events.map(({ action }) => action))).toEqual(
      new Set(['submit_assignment', 'asset_comment', 'get_asset_comment', 'edit_page', 'get_like']),
    );
    expect(facts.posts.some(({ mentionIds }) => mentionIds.length > 0)).toBe(true);
    expect(facts.people.filter(({ id }) => JSON.stringify(memory).includes(id))).toEqual([]);
  });

  test('any sequence of changes and syncs, followed by a nightly pass', async () => {
    const property = fc.asyncProperty(seeds, async (seed) => {
      const { course, sync } = open({ everyFeature: true, seed });
      const changes = randomChanges(course, seed);
      await sync('full');
      for (let round = 0; round < 3; round++) {
        changes.any(15);
        await sync(changes.pick(['active', 'routine'] as const));
      }
      changes.any(5);
      expectGroundTruth((await sync('full')).facts, course);
    });
    await fc.assert(property, { seed: 3, numRuns: 5 });
  });

  test('with a tenth of requests failing, the result is that of a clean sync', async () => {
    const { simulator, sync, clientFor, cast } = open({ everyFeature: true });
    const clean = await sync('full');
    for (const seed of [1, 2]) {
      simulator.behaviour.fault = randomFaults(0.1, seed);
      const client = clientFor(cast.teacher, { timeout: 700 });
      expect(await sync('full', { previous: null }, client)).toEqual(clean);
      expect(simulator.counters.faults).toBeGreaterThan(5);
    }
  });

  test('a course copy starts empty', async () => {
    const { course, sync } = open();
    const copy = copyCourse(course);
    const { facts } = await sync('full', { courseId: copy.id });
    expectGroundTruth(facts, copy);
    expect([facts.posts, facts.events, facts.duties]).toEqual([[], [], []]);
    expect(facts.topics.length).toBeGreaterThan(0);
  });

  test('an unpublished course is read, and open to nobody', async () => {
    const { course, sync } = open();
    course.published = false;
    const { facts } = await sync('full');
    expectGroundTruth(facts, course);
    expect(facts.topics.flatMap(({ audience }) => audience.rules)).toEqual([]);
  });
});

/** A topic in which nothing has happened for days, read by a first sync. */
async function quietTopic(school: School) {
  const [ann, bob] = idsWithRole(school.course, 'student') as [string, string];
  const topic = addTopic(school.course, 'Quiet', { createdAt: NOW - 9 * DAY });
  const entry = post(topic, { authorId: ann, text: 'First words', at: NOW - 8 * DAY });
  const reply = post(topic, {
    authorId: bob,
    parentId: entry.id,
    text: 'A reply',
    at: NOW - 7 * DAY,
  });
  await school.sync('full');
  school.world.clock.advance(HOUR);
  const textsAfter = async (...args: Parameters<School['sync']>) =>
    (await school.sync(...args)).facts.posts
      .filter(({ topicId }) => topicId === topic.id)
      .map(({ text }) => text);
  return { topic, entry, reply, ann, bob, textsAfter };
}

describe('incremental syncs', () => {
  test('a launch finds new replies, even one that does not move last_reply_at', async () => {
    const school = open();
    const { topic, ann, textsAfter } = await quietTopic(school);
    post(topic, { authorId: ann, text: 'One' });
    expect(await textsAfter('active')).toContain('One');
    school.world.clock.advance(20 * SECOND);
    post(topic, { authorId: ann, text: 'Two' });
    expect(await textsAfter('active')).toContain('Two');
    expect(
      school.simulator.counters.requests.filter(
        (line) => !/discussion_topics(\?|\/\d+\/view)|courses\/\d+\?/.test(line),
      ),
    ).toEqual([]);
  });

  test("a launch finds a reply in a group's copy, and a new topic by a student who has just joined", async () => {
    const { course, world, sync } = open();
    await sync('full');
    world.clock.advance(10 * MINUTE);
    const copy = [...course.topics.values()].find(({ root }) => root)!;
    const reply = post(copy, { authorId: [...copy.group!.memberIds][0]!, text: 'In our group' });
    expect((await sync('active')).facts.posts.map(({ id }) => id)).toContain(reply.id);

    const { userId } = enrol(course, addUser(world, 'Nia New').id, 'student');
    addTopic(course, 'Hello', { authorId: userId, text: 'I am new here.' });
    expectGroundTruth(
      { ...(await sync('active')).facts, duties: (await sync('routine')).facts.duties },
      course,
    );
  });

  test('a deletion in a quiet topic loses its text at the next sync, and its reply stays', async () => {
    const { topic, entry, textsAfter } = await quietTopic(open());
    deleteEntry(topic, entry.id);
    expect(await textsAfter('active')).toEqual(['', 'A reply']);
  });

  test('a stale view is read again until it has caught up', async () => {
    const school = open();
    const { topic, entry, bob, textsAfter } = await quietTopic(school);
    school.simulator.behaviour.staleViews = true;
    deleteEntry(topic, entry.id);
    post(topic, { authorId: bob, parentId: entry.id, text: 'Not yet cached', at: NOW - 6 * DAY });
    expect(await textsAfter('routine')).toContain('Not yet cached');
    school.simulator.behaviour.staleViews = false;
    expect(await textsAfter('routine')).toEqual(['', 'A reply', 'Not yet cached']);
  });

  test('an edit in a quiet topic is read once a page has doubted it, and else overnight', async () => {
    const { topic, entry, reply, textsAfter } = await quietTopic(open());
    editEntry(topic, entry.id, 'Second thoughts');
    expect(await textsAfter('routine')).toEqual(['First words', 'A reply']);
    expect(await textsAfter('routine', { doubts: { entries: [topic.id], audiences: [] } })).toEqual(
      ['Second thoughts', 'A reply'],
    );
    editEntry(topic, reply.id, 'Mine too');
    expect(await textsAfter('full')).toEqual(['Second thoughts', 'Mine too']);
  });

  test('a routine sync finds late work, excusals and peer comments', async () => {
    const { course, world, sync } = open({ everyFeature: true });
    const [ann, bob] = idsWithRole(course, 'student') as [string, string];
    const [late, excused, reviewed] = [null, null, 'named' as const].map((peerReviews) =>
      addAssignment(course, 'Essay', { peerReviews }),
    );
    submit(reviewed!, ann, { at: NOW - DAY });
    await sync('full');
    world.clock.advance(HOUR);
    submit(late!, ann);
    grade(excused!, bob, 'excused');
    comment(reviewed!, { ownerId: ann, authorId: bob, text: 'Well argued.' });
    expectGroundTruth((await sync('routine')).facts, course);
  });

  test('with 300 topics, a routine sync takes a fifth of the requests and keeps the quietest on offer', async () => {
    const { simulator, course, world, sync } = open({ topics: 300, groupSize: 0 });
    await sync('full');
    const first = simulator.counters.requests.length;
    const [ann] = idsWithRole(course, 'student') as [string];
    world.clock.advance(DAY);
    await sync('routine');
    world.clock.advance(4 * HOUR);
    const read = courseFrom((await sync('routine')).facts, world.clock.now());

    expect(simulator.counters.requests.length).toBeLessThanOrEqual(first / 5);
    const isOffered = (topic) => accessTo(read, topic, ann, read.asOf) === 'reply';
    expect(read.topics.filter(isOffered).length).toBeGreaterThan(290);
  });

  test('progress is asked only of students who have been in the course, and opens the module to them', async () => {
    const { simulator, course, world, sync } = open({ weeks: 1 });
    const [ann] = idsWithRole(course, 'student') as [string];
    const basics = addModule(course, 'Basics');
    const topic = addTopic(course, 'Advanced');
    addModule(course, 'Next', { prerequisiteIds: [basics.id], topicIds: [topic.id] });
    await sync('full');
    const after = async () => {
      world.clock.advance(HOUR);
      const { facts } = await sync('routine');
      const asked = simulator.counters.requests.filter((line) => line.includes('student_id='));
      return [
        asked.length,
        facts.topics.find(({ id }) => id === topic.id)!.audience.rules.map(({ to }) => to),
      ];
    };
    await after();
    expect(await after()).toEqual([0, []]);
    basics.completedByIds.push(ann);
    visit(course, ann);
    const hers = [{ kind: 'students', ids: [ann] }];
    expect(await after()).toEqual([1, hers]);
    expect(await after()).toEqual([0, hers]);
  });
});

describe('an unchanged course', () => {
  function withoutCheckTimes({ facts, memory }: CanvasReading) {
    return { facts, memory: { ...memory, rosterAt: 0, submissionsAt: 0 } };
  }

  test('reads the same at every depth, whatever the order of replies and of stored rows', async () => {
    const property = fc.asyncProperty(seeds, async (seed) => {
      const { simulator, course, world, sync } = open({ everyFeature: true, turnover: 0.2, seed });
      await sync('full');
      // So that some likes, drops and visits were first seen by a later sync.
      randomChanges(course, seed).any(30);
      const first = await sync('full');
      const random = randomLcg(seed);
      const shuffled = (rows: unknown) =>
        Array.isArray(rows) ? shuffler(random)([...rows]) : rows;
      // A request that is tried again is answered after those that followed it.
      simulator.behaviour.fault = () => (random() < 0.15 ? '5xx' : null);

      for (const depth of ['active', 'routine', 'full'] as const) {
        const facts = Object.entries(first.facts).map(([name, rows]) => [name, shuffled(rows)]);
        const previous = { ...first, facts: Object.fromEntries(facts) };
        const some = () => first.facts.topics.flatMap(({ id }) => (random() < 0.3 ? id : []));
        const doubts = { entries: some(), audiences: some() };
        world.clock.advance(SECOND);
        const again = await sync(depth, { previous, doubts });
        expect(withoutCheckTimes(again)).toEqual(withoutCheckTimes(first));
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 4 });
  });

  test('has only its new and edited posts converted, until the nightly pass', async () => {
    const { course, sync } = open();
    const [authorId] = idsWithRole(course, 'student') as [string];
    const topic = addTopic(course, 'Help', { authorId, text: 'Question' });
    const answer = post(topic, { authorId, text: 'Answer' });
    const { facts, memory } = await sync('full');
    const posts = facts.posts.map((each) => ({ ...each, text: 'as stored' }));
    const textsAfter = async (depth: 'routine' | 'full') =>
      (await sync(depth, { previous: { facts: { ...facts, posts }, memory } })).facts.posts
        .filter(({ topicId }) => topicId === topic.id)
        .map(({ text }) => text);

    expect(await textsAfter('routine')).toEqual(['as stored', 'as stored']);
    expect(await textsAfter('full')).toEqual(['Question', 'Answer']);
    post(topic, { authorId, text: 'Thanks' });
    expect(await textsAfter('routine')).toEqual(['as stored', 'as stored', 'Thanks']);
    editEntry(topic, answer.id, 'Better answer');
    topic.text = 'Better question';
    expect(await textsAfter('routine')).toEqual(['Better question', 'Better answer', 'Thanks']);
  });
});

describe('what Canvas tells only as it is now', () => {
  test('likes are dated when first seen, and a withdrawn one goes', async () => {
    const school = open();
    const { topic, entry, bob } = await quietTopic(school);
    const likedAt = async () =>
      (await school.sync('full')).facts.events
        .filter(({ assetId }) => assetId === entry.id)
        .map(({ at }) => at);
    like(topic, entry.id, bob);
    expect(await likedAt()).toEqual([NOW + HOUR]);
    school.world.clock.advance(HOUR);
    like(topic, entry.id, school.cast.teacher);
    expect(await likedAt()).toEqual([NOW + HOUR, NOW + 2 * HOUR]);
    entry.likes.pop();
    topic.version++;
    expect(await likedAt()).toEqual([NOW + HOUR]);
  });

  test('visits build up, one a day', async () => {
    const { course, world, sync } = open();
    const { userId } = enrol(course, addUser(world, 'Vi Visitor').id, 'student');
    let visits;
    for (const step of [0, HOUR, DAY]) {
      world.clock.advance(step);
      visit(course, userId);
      visits = (await sync('routine')).facts.people.find(({ id }) => id === userId)!.visits;
    }
    expect(visits).toEqual([NOW + HOUR, NOW + HOUR + DAY]);
  });

  test('a removed student keeps their ties, and is back when enrolled again', async () => {
    const { course, world, sync } = open();
    const [ann, bob] = idsWithRole(course, 'student') as [string, string];
    const essay = addAssignment(course, 'Essay', { peerReviews: 'named' });
    submit(essay, ann);
    comment(essay, { ownerId: ann, authorId: bob, text: 'Clear.' });
    const read = async () => {
      world.clock.advance(HOUR);
      const { facts } = await sync('full');
      return {
        ann: facts.people.find(({ id }) => id === ann)!,
        ties: exchangesOf(courseFrom(facts, world.clock.now())).length,
      };
    };
    const before = await read();
    drop(course, ann, 'deleted');
    await read();
    const dropped = await read();
    expect([isEnrolled(dropped.ann), dropped.ties]).toEqual([false, before.ties]);
    reEnrol(course, ann);
    const back = await read();
    expect(back.ties).toBe(before.ties);
    expect(back.ann.enrolments).toEqual([
      { from: before.ann.enrolments[0]!.from, to: NOW + 2 * HOUR },
      { from: NOW + 4 * HOUR, to: null },
    ]);
  });
});

describe('privacy', () => {
  test('an anonymous review leaves no pair, by asset or by time', async () => {
    const { course, world, sync } = open({ coursework: false });
    const [ann, bob] = idsWithRole(course, 'student') as [string, string];
    const essay = addAssignment(course, 'Essay', { peerReviews: 'named' });
    submit(essay, ann, { at: NOW - DAY });
    comment(essay, { ownerId: ann, authorId: bob, text: 'Clear.', at: NOW - 7 * SECOND });
    await sync('full');
    essay.peerReviews = 'anonymous';
    world.clock.advance(HOUR);
    for (const depth of ['routine', 'active', 'routine'] as const) {
      const { events } = (await sync(depth)).facts;
      expect(events.filter(({ action }) => action.includes('comment'))).toEqual([
        { actorId: bob, action: 'asset_comment', at: NOW - 7 * SECOND, assetId: null },
      ]);
    }
  });

  test('an anonymous topic leaves no text, and no submission to name its authors', async () => {
    const { course, sync, simulator } = open();
    const [authorId] = idsWithRole(course, 'student') as [string];
    const topic = addTopic(course, 'Feedback', {
      anonymous: 'full_anonymity',
      graded: true,
      authorId,
      text: 'A secret',
    });
    post(topic, { authorId, text: 'A secret' });
    const { facts } = await sync('full');
    expect(JSON.stringify(facts)).not.toContain('A secret');
    expect(
      facts.duties.filter(({ assignmentId }) => assignmentId === topic.assignment!.id),
    ).toEqual([]);
    expect(simulator.counters.requests.join()).not.toContain(`${topic.id}/view`);
  });

  test('grades and submitted text are kept only while they are asked for', async () => {
    const { course, sync } = open({ coursework: false });
    const [ann] = idsWithRole(course, 'student') as [string];
    const [goals, quiz] = ['Goals', 'Quiz'].map((name) =>
      addAssignment(course, name, { submissionType: 'online_text_entry' }),
    );
    for (const each of [goals!, quiz!]) {
      submit(each, ann, { text: `My ${each.name}` });
      grade(each, ann, 80);
    }
    enrolmentsOf(course, ann)[0]!.finalScore = 71;
    const kept = async (choices = {}) => {
      const { duties, people } = (await sync('active', choices)).facts;
      return [
        duties.flatMap(({ text }) => text ?? []),
        duties.flatMap(({ assignmentId, score }) => (score ? assignmentId : [])),
        people.find(({ id }) => id === ann)!.finalScore,
      ];
    };
    expect(await kept()).toEqual([[], [], undefined]);
    expect(await kept({ goalAssignmentIds: [goals!.id], gradeAssignmentIds: [quiz!.id] })).toEqual([
      ['My Goals'],
      [quiz!.id],
      71,
    ]);
    expect(await kept()).toEqual([[], [], undefined]);
  });

  test('with submissions switched off, their routes are neither in the scopes nor called', async () => {
    const { simulator, sync } = open();
    simulator.apiKey.scopes = scopesFor({ grades: false, submissions: false, messaging: false });
    const { facts } = await sync('full', { submissions: false });
    expect([...simulator.apiKey.scopes, ...simulator.counters.requests].join()).not.toMatch(
      /submissions|assignments|conversations/,
    );
    expect(facts.gaps.filter(({ topicId }) => !topicId).map(({ source }) => source)).toEqual([
      'submissions',
    ]);
    expect(facts.posts.length).toBeGreaterThan(0);
  });
});

describe('what cannot be read', () => {
  const named = ({ facts }: Awaited<ReturnType<School['sync']>>) =>
    [...new Set(facts.gaps.map(({ source }) => source))]
      .filter((source) => !source.startsWith('anonymous'))
      .sort();

  test.each([
    ['/sections', ['sections']],
    ['/groups', ['groups', 'topic']],
    ['groups/:group_id/discussion_topics', ['topic']],
    ['/view', ['topic']],
    ['/date_details', ['audience']],
    ['/modules', ['audience']],
    ['/submissions', ['submissions']],
    ['/peer_reviews', ['rubric-reviews']],
    ['/terms/:id', []],
    ['/revisions', ['pages']],
  ])('a key without %s names %j, and the rest still syncs', async (ending, sources) => {
    const { simulator, sync } = open({ weeks: 5 });
    simulator.apiKey.scopes = ALL_SCOPES.filter((scope) => !scope.endsWith(ending));
    for (const depth of ['full', 'routine', 'active'] as const) {
      const reading = await sync(depth);
      expect(named(reading)).toEqual(sources);
      expect(reading.facts.topics.length).toBeGreaterThan(5);
    }
  });

  test.each([401, 403] as const)(
    'a role without rights (HTTP %i) gives gaps, and never zeros',
    async (status) => {
      const { simulator, course, cast, sync } = open({ weeks: 5 });
      simulator.behaviour.forbiddenStatus = status;
      enrolmentsOf(course, cast.teacher)[0]!.denied = [
        'read_reports',
        'view_all_grades',
        'manage_assignments_edit',
        'manage_wiki_update',
      ];
      const reading = await sync('full');
      expect(named(reading)).toEqual(['audience', 'last-activity', 'pages', 'submissions']);
      expect(reading.facts.people.every(({ visits }) => visits === null)).toBe(true);
      const graded = reading.facts.topics.filter(({ assignmentId }) => assignmentId);
      expect(graded.length).toBeGreaterThan(0);
      expect(graded.flatMap(({ audience }) => audience.rules)).toEqual([]);
    },
  );

  test('a key that drops include parameters loses peer comments, and says so', async () => {
    const { simulator, sync } = open({ everyFeature: true });
    simulator.apiKey.allowIncludes = false;
    expect(named(await sync('full'))).toEqual(['peer-reviews']);
    expect(named(await sync('routine'))).toEqual(['peer-reviews']);
  });

  test('a section-limited token is refused', async () => {
    const { cast, clientFor, sync } = open();
    await expect(sync('full', {}, clientFor(cast.limitedTa))).rejects.toMatchObject({
      kind: 'sections',
    });
  });

  test.each(['/enrollments', '/discussion_topics'])('%s is essential', async (ending) => {
    const { simulator, sync } = open({ weeks: 1 });
    simulator.behaviour.fault = ({ path }) => (path.endsWith(ending) ? '5xx' : null);
    await expect(sync('full')).rejects.toMatchObject({ kind: 'unavailable' });
  });

  test('a topic that keeps failing keeps its posts and the dates of its likes, and is tried hourly', async () => {
    const school = open({ weeks: 1 });
    const { simulator, world, sync } = school;
    const { topic, entry, ann, bob } = await quietTopic(school);
    like(topic, entry.id, bob);
    await sync('full');
    post(topic, { authorId: ann, text: 'Unseen' });
    const after = async (depth) => {
      world.clock.advance(10 * MINUTE);
      const reading = await sync(depth);
      const { posts, events } = reading.facts;
      return [
        named(reading),
        posts.filter(({ topicId }) => topicId === topic.id).length,
        events.filter(({ assetId }) => assetId === entry.id).map(({ at }) => at - NOW),
        simulator.counters.faults > 0,
      ];
    };
    simulator.behaviour.fault = ({ path }) => (path.endsWith(`${topic.id}/view`) ? '5xx' : null);
    expect(await after('full')).toEqual([['topic'], 2, [HOUR], true]);
    expect(await after('active')).toEqual([['topic'], 2, [HOUR], false]);
    simulator.behaviour.fault = () => null;
    expect(await after('routine')).toEqual([[], 3, [HOUR], false]);
  });

  test('a route that hangs is given up', async () => {
    const { simulator, cast, clientFor, sync } = open({ topics: 60, groupSize: 0 });
    simulator.behaviour.fault = ({ path }) => (path.endsWith('/view') ? 'hang' : null);
    expect(named(await sync('full', {}, clientFor(cast.teacher, { timeout: 600 })))).toEqual([
      'topic',
    ]);
    expect(simulator.counters.faults).toBeLessThan(30);
  });

  test('visits are kept while Canvas withholds them, and meanwhile say nothing', async () => {
    const { course, cast, sync } = open({ weeks: 1 });
    const visitsIn = ({ people }) => people.map(({ visits }) => visits);
    const before = (await sync('full')).facts;
    enrolmentsOf(course, cast.teacher)[0]!.denied = ['read_reports'];
    const { facts } = await sync('routine');
    expect(visitsIn(facts)).toEqual(visitsIn(before));
    expect(new Set(visitsIn(courseFrom(facts, NOW)))).toEqual(new Set([null]));
  });
});
