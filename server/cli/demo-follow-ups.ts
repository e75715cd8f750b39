import { DAY, WEEK } from '../course/time.ts';
import type { Sample } from '../demo/sample/generate.ts';
import type { Planted } from '../demo/sample/options.ts';
import { contextIdOf } from '../demo/simulator/school.ts';
import { userOf } from '../demo/world/world.ts';
import { noteLaunch } from '../store/courses.ts';
import { addFollowUp } from '../store/entered/follow-ups.ts';
import type { FollowUp } from '../store/entered/follow-ups.ts';

type Story = Pick<FollowUp, 'kind' | 'at' | 'until' | 'flagKinds' | 'note'>;

/** Gives the sample's TA a past in Kith, since an outcome takes two weeks to show. */
export async function addSampleFollowUps(
  schoolId: string,
  { course, cast, planted }: Sample,
): Promise<void> {
  const { key: courseKey } = await noteLaunch({
    schoolId,
    contextId: contextIdOf(course),
    canvasId: course.id,
    name: course.name,
    staffId: null,
  });
  const staff = { staffId: cast.ta, staffName: userOf(course.world, cast.ta).name };
  const now = course.world.clock.now();
  const contacted = { kind: 'contacted', until: null } as const;
  const stories: Partial<Record<Planted['kind'], (from: number) => Story>> = {
    'late-joiner': (joinedAt) => ({
      ...contacted,
      at: joinedAt + DAY,
      flagKinds: [],
      note: 'Joined late. Sent a welcome and the catch-up list.',
    }),
    absent: () => ({
      ...contacted,
      at: now - 3 * WEEK,
      flagKinds: ['never-posted'],
      note: 'Asked whether they can find the discussions.',
    }),
    fading: () => ({
      kind: 'snoozed',
      at: now - 2 * DAY,
      until: now + 5 * DAY,
      flagKinds: ['fading'],
      note: 'Moving house. Expects to be back next week.',
    }),
  };
  for (const [kind, tell] of Object.entries(stories)) {
    const student = planted.find((each) => each.kind === kind);
    if (!student) continue;
    const { studentId, from } = student;
    await addFollowUp({ courseKey, studentId, key: 'sample', ...staff, ...tell(from) });
  }
}
