import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fit } from '../../server/analysis/fit.ts';
import { score } from '../../server/analysis/score.ts';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { isThreaded } from '../../server/demo/world/access.ts';
import { addTopic, deleteEntry, editEntry, post } from '../../server/demo/world/discussions.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import { randomChanges } from './changes.ts';
import { ALL_SCOPES, useSimulator } from './school.ts';
import { courseFrom, disagreements, trueAccess } from './truth.ts';

const open = useSimulator();
const seeds = fc.noShrink(fc.integer({ min: 1, max: 1e9 }));

test('no student is offered a thread that Canvas would refuse them', async () => {
  let offers = 0;
  const property = fc.asyncProperty(
    seeds,
    fc.boolean(),
    fc.boolean(),
    async (seed, postFirst, allowIncludes) => {
      const { simulator, course, world, sync, confirm } = open({
        everyFeature: true,
        seed,
        postFirst,
      });
      simulator.apiKey.allowIncludes = allowIncludes;
      const changes = randomChanges(course, seed);
      changes.ofAudiences(30);
      const first = await sync('full');
      expect(disagreements(first.facts, course)).toEqual([]);
      expect(disagreements(first.facts, course, await confirm(first.facts))).toEqual([]);
      const models = fit(courseFrom(first.facts, world.clock.now()), SHIPPED_WEIGHTS);

      for (let round = 0; round < 2; round++) {
        changes.ofAudiences(20);
        const { facts } = await sync('routine');
        const mayWrite = ({ kith }: { kith: string }) => kith === 'reply' || kith === 'prompt';
        const confirmed = await confirm(facts);
        expect(disagreements(facts, course, confirmed).filter(mayWrite)).toEqual([]);

        const read = courseFrom(facts, world.clock.now());
        for (const { id, suggested } of score(read, models).students) {
          for (const { target } of suggested) {
            const topicId =
              target.kind === 'prompt' ? target.id : threadsOf(read).get(target.id)!.topic.id;
            if (!confirmed.get(id)!.topics.some((topic) => topic.id === topicId)) continue;
            if (target.kind === 'thread')
              expect(isThreaded(course.topics.get(topicId)!)).toBe(true);
            expect(target.kind === 'prompt' ? ['prompt', 'reply'] : ['reply']).toContain(
              trueAccess(course, topicId, id),
            );
            offers++;
          }
        }
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 6 });
  expect(offers).toBeGreaterThan(300);
});

test('with no sync since, a check withholds whatever Canvas has come to hide, and the doubt mends it', async () => {
  let withheld = 0;
  const property = fc.asyncProperty(seeds, async (seed) => {
    const { course, sync, confirm } = open({ everyFeature: true, seed });
    const { facts } = await sync('full');
    randomChanges(course, seed).ofSettings(12);
    const isShownMore = ({ kith, canvas }) =>
      kith !== 'none' && (canvas === 'none' || kith !== 'read');
    withheld += disagreements(facts, course).filter(isShownMore).length;
    expect(disagreements(facts, course, await confirm(facts)).filter(isShownMore)).toEqual([]);

    const doubts = { entries: [], audiences: facts.topics.map(({ id }) => id) };
    const mended = (await sync('routine', { doubts })).facts;
    expect(disagreements(mended, course, await confirm(mended))).toEqual([]);
  });
  await fc.assert(property, { seed: 4, numRuns: 4 });
  expect(withheld).toBeGreaterThan(30);
});

test.each([true, false])(
  'a check finds edits and deletions, with entry_list: %s',
  async (hasRoute) => {
    const { simulator, course, sync, confirm } = open({ weeks: 1 });
    const [ann, bob] = idsWithRole(course, 'student') as [string, string];
    const topic = addTopic(course, 'Prompt', { text: 'Say something.' });
    const [kept, edited] = ['Kept', 'Edited'].map((text) => post(topic, { authorId: ann, text }));
    const deleted = post(topic, { authorId: bob, parentId: kept!.id, text: 'Deleted' });
    const question = addTopic(course, 'Question', { authorId: ann, text: 'Why?' });
    const { facts } = await sync('full');
    simulator.behaviour.staleViews = hasRoute;
    if (!hasRoute)
      simulator.apiKey.scopes = ALL_SCOPES.filter((each) => !each.endsWith('entry_list'));
    editEntry(topic, edited!.id, 'Second thoughts');
    deleteEntry(topic, deleted.id);
    question.text = 'Never mind.';

    const { posts } = (await confirm(facts, { threads: true })).get(bob)!;
    expect(
      posts
        .filter(({ topicId }) => [topic.id, question.id].includes(topicId))
        .map(({ text, authorId }) => [text, authorId]),
    ).toEqual([
      ['Kept', ann],
      ['', null],
    ]);
  },
);
