// A job that waits for a hanging Canvas keeps its place in its lane for minutes. Those behind it that
// do not need that Canvas go round it, by the overflow lane.
import { rollup } from 'd3-array';
import { SECOND } from '../course/time.ts';
import { laneOf, listOverflow, listWaitingJobs, moveToOverflow } from '../store/jobs.ts';
import type { CourseLane } from '../store/jobs.ts';
import { listKeysToRescore, listSilentCourses } from '../store/work.ts';

/** A job that its own lane has room for is taken sooner than this. */
const HELD_UP_AFTER = SECOND;
/** A school gets another place only while it has fewer, since its Canvas may hang too. */
const PLACES: Record<CourseLane, number> = { 'small course': 2, 'large course': 1 };

export async function routeAroundHangs(): Promise<void> {
  const silent = await listSilentCourses();
  if (silent.length === 0) return;
  const heldLanes = new Set(silent.map(laneOf));
  const hangingIds = new Set(silent.map(({ schoolId }) => schoolId));
  const rescoreKeys = new Set(await listKeysToRescore([...hangingIds]));
  const taken = rollup(
    await listOverflow(),
    (jobs) => jobs.length,
    ({ schoolId }) => schoolId,
  );
  for (const { schoolId, courseKey, lane } of await listWaitingJobs(Date.now() - HELD_UP_AFTER)) {
    const places = taken.get(schoolId) ?? 0;
    const canRun = !hangingIds.has(schoolId) || rescoreKeys.has(courseKey);
    if (!heldLanes.has(lane) || !canRun || places >= PLACES[lane]) continue;
    taken.set(schoolId, places + 1);
    await moveToOverflow(courseKey);
  }
}
