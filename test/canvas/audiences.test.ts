import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fit } from '../../server/analysis/fit.ts';
import { score } from '../../server/analysis/score.ts';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import { accessTo } from '../../server/course/audience.ts';
import { studentsOf } from '../../server/course/people.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { HOUR } from '../../server/course/time.ts';
import { randomChanges } from './changes.ts';
import { useSimulator } from './school.ts';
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
      const { simulator, course, world, sync } = open({ everyFeature: true, seed, postFirst });
      simulator.apiKey.allowIncludes = allowIncludes;
      const changes = randomChanges(course, seed);
      changes.ofAudiences(30);
      const first = await sync('full');
      expect(disagreements(first.facts, course)).toEqual([]);
      const models = fit(courseFrom(first.facts, world.clock.now()), SHIPPED_WEIGHTS);

      for (let round = 0; round < 2; round++) {
        changes.ofAudiences(20);
        const { facts } = await sync('routine');
        const mayWrite = ({ kith }: { kith: string }) => kith === 'reply' || kith === 'prompt';
        expect(disagreements(facts, course).filter(mayWrite)).toEqual([]);

        const read = courseFrom(facts, world.clock.now());
        for (const { id, suggested } of score(read, models).students) {
          for (const { target } of suggested) {
            const topicId =
              target.kind === 'prompt' ? target.id : threadsOf(read).get(target.id)!.topic.id;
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

test('three hours after the last check, nothing is on show', async () => {
  const { world, sync } = open();
  await sync('full');
  world.clock.advance(HOUR);
  // A launch reads entries, and must not pass for a check of audiences.
  const read = courseFrom((await sync('active')).facts, world.clock.now());
  const shownAt = (now: number) =>
    read.topics.filter((topic) =>
      studentsOf(read).some(({ id }) => accessTo(read, topic, id, now) !== 'none'),
    );
  expect(shownAt(read.asOf + 2 * HOUR).length).toBeGreaterThan(0);
  expect(shownAt(read.asOf + 2 * HOUR + 1)).toEqual([]);
});
