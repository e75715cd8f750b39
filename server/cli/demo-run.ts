import { once } from 'node:events';
import type { Course } from '../course/course.ts';
import { startDemo } from '../demo/demo.ts';
import { installKith, startLocalKith } from './demo-wiring.ts';

/** Runs the simulator and Kith until interrupted. The URL is all that goes to standard output. */
export async function runDemo(forum: Course | null, port: number): Promise<void> {
  const simulator = await startDemo(forum, port);
  const kith = await startLocalKith();
  const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
  try {
    await installKith(kith.config, simulator);
    console.error('The demo is ready. Open this address, and press Ctrl+C here to stop:');
    console.log(simulator.url);
    await interrupted;
  } finally {
    await kith.stop();
    await simulator.stop();
  }
}
