import { scopesFor } from '../canvas/scopes.ts';
import type { Sample } from '../demo/sample/generate.ts';
import { contextIdOf } from '../demo/simulator/school.ts';
import type { Simulator } from '../demo/simulator/simulator.ts';
import { userOf } from '../demo/world/world.ts';
import { connectCourse, noteLaunch } from '../store/courses.ts';
import { saveGrant } from '../store/grants.ts';
import type { School } from '../store/schools.ts';
import { seal } from '../store/secrets.ts';
import { requestWork } from '../store/work.ts';
import type { Config } from '../system/config.ts';

/** Leaves Kith as it would be had the course's own teacher launched it and connected Canvas. */
export async function connectSample(
  config: Config,
  school: School,
  simulator: Simulator,
  { course, cast: { teacher: userId } }: Sample,
): Promise<void> {
  const { key } = await noteLaunch({
    schoolId: school.id,
    contextId: contextIdOf(course),
    canvasId: course.id,
    name: course.name,
    staffId: userId,
  });
  const { accessToken, refreshToken, expiresAt } = simulator.issueToken(userId);
  await saveGrant({
    schoolId: school.id,
    userId,
    subject: userOf(course.world, userId).ltiIds.subject,
    accessToken: await seal(config, accessToken),
    refreshToken: await seal(config, refreshToken),
    expiresAt,
    scopes: scopesFor(school.switches),
  });
  await connectCourse(key, userId);
  await requestWork(key, 'full');
}
