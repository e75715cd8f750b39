import { afterAll, beforeAll } from '@jest/globals';
import { checklistFor, checksIn, confirmedPart } from '../../server/canvas/checks.ts';
import { Confirmer } from '../../server/canvas/confirmer.ts';
import { createCanvasClient } from '../../server/canvas/client.ts';
import type { ClientOptions } from '../../server/canvas/client.ts';
import { readCourse } from '../../server/canvas/read-course.ts';
import type { CanvasReading, Depth, ReadOptions } from '../../server/canvas/reading.ts';
import { scopesFor } from '../../server/canvas/scopes.ts';
import type { CourseFacts } from '../../server/course/record.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import type { SampleOptions } from '../../server/demo/sample/options.ts';
import { DEFAULT_BEHAVIOUR } from '../../server/demo/simulator/school.ts';
import { startSimulator } from '../../server/demo/simulator/simulator.ts';
import type { Simulator } from '../../server/demo/simulator/simulator.ts';
import { createWorld } from '../../server/demo/world/world.ts';
import { courseFrom } from './truth.ts';

export const NOW = Date.parse('2026-03-13T15:00:00Z');
export const ALL_SCOPES = scopesFor({ grades: true, submissions: true, messaging: true });

export type School = ReturnType<ReturnType<typeof useSimulator>>;

/** One simulator for a test file. Each call of the result gives it a newly generated course. */
export function useSimulator() {
  let simulator: Simulator;
  beforeAll(async () => {
    simulator = await startSimulator({ world: createWorld({ now: NOW }) });
  });
  afterAll(() => simulator.stop());

  return (options: SampleOptions = {}) => {
    const world = generateWorld({ now: NOW, students: 14, weeks: 3, ...options });
    Object.assign(simulator, { world, behaviour: { ...DEFAULT_BEHAVIOUR, viewBuildMs: null } });
    Object.assign(simulator.apiKey, { scopes: ALL_SCOPES, allowIncludes: true });
    simulator.resetCounters();
    let previous: CanvasReading | null = null;

    const clientFor = (userId = world.cast.teacher, more: Partial<ClientOptions> = {}) => {
      const issue = async () => simulator.issueToken(userId).accessToken;
      const tokens = { current: issue, renew: issue };
      return createCanvasClient({ origin: simulator.url, tokens, retryDelay: 2, ...more });
    };

    /** Builds on the sync before it, which it gets back as the database would give it. */
    async function sync(depth: Depth, more: Partial<ReadOptions> = {}, client = clientFor()) {
      simulator.resetCounters();
      const reading = await readCourse(client, {
        courseId: world.course.id,
        now: world.clock.now(),
        depth,
        previous,
        submissions: true,
        gradeAssignmentIds: [],
        goalAssignmentIds: [],
        ...more,
      });
      previous = JSON.parse(JSON.stringify(reading));
      return reading;
    }

    /** What each student's page would be left with, if it meant to show them everything. */
    async function confirm(facts: CourseFacts, { threads = false } = {}) {
      const read = courseFrom(facts, world.clock.now());
      const source = { client: clientFor(), courseId: world.course.id };
      const shown = {
        topicIds: read.topics.map(({ id }) => id),
        threadIds: threads ? [...threadsOf(read).keys()] : [],
      };
      const lists = read.people.map(({ id }) =>
        checklistFor(read, { studentId: id, ...shown }, read.asOf),
      );
      const answers = await new Confirmer(source, read, read.asOf).answer(lists.flatMap(checksIn));
      const marks = new Map(answers.map(({ key, mark }) => [key, mark]));
      return new Map(
        read.people.map(({ id }, index) => [
          id,
          confirmedPart(read, lists[index]!, ({ key }) => marks.get(key)),
        ]),
      );
    }

    const topic = (title: string) =>
      [...world.course.topics.values()].find((each) => each.title === title)!;
    return {
      simulator,
      world,
      course: world.course,
      cast: world.cast,
      clientFor,
      sync,
      confirm,
      topic,
    };
  };
}
