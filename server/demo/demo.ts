import type { Course } from '../course/course.ts';
import { UserError } from '../system/user-error.ts';
import { worldFromForum } from './forum.ts';
import { generateWorld } from './sample/generate.ts';
import type { Sample } from './sample/generate.ts';
import { addOtherCourses } from './sample/other-courses.ts';
import { startSimulator } from './simulator/simulator.ts';
import type { Simulator } from './simulator/simulator.ts';
import { required } from './world/world.ts';

/** About as slow as a nearby Canvas, so that the sync's progress can be seen. */
const LATENCY_MS = 60;

export interface Demo {
  simulator: Simulator;
  /** Null when a forum is served. */
  sample: Sample | null;
  /** The other courses of the sample's teacher. */
  others: Sample[];
}

/** Starts the simulator with the forum as its course, or else with the sample course. */
export async function startDemo(forum: Course | null, port: number): Promise<Demo> {
  const sample = forum ? null : generateWorld({ silentGroup: true, checkpoints: true });
  const world = forum ? worldFromForum(forum) : required(sample, 'sample');
  const others = sample ? addOtherCourses(sample) : [];
  try {
    const simulator = await startSimulator({ world, port, latencyMs: LATENCY_MS });
    return { simulator, sample, others };
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (syscall !== 'listen') throw cause;
    const why = code === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${String(code)})`;
    throw new UserError(`Port ${port} ${why}. Choose another with --port, or leave it out.`, {
      cause,
    });
  }
}
