import type { Demo } from '../demo/demo.ts';
import { addSampleFollowUps } from './demo-follow-ups.ts';
import { connectSample } from './demo-other-courses.ts';
import { installKith, startLocalKith } from './demo-wiring.ts';
import { untilSignal } from './signals.ts';

/** Runs Kith beside the simulator until interrupted. The URL is all that goes to standard output. */
export async function runDemo({ simulator, sample, others }: Demo): Promise<void> {
  const kith = await startLocalKith();
  const interrupted = untilSignal('SIGINT', 'SIGTERM', 'SIGHUP');
  try {
    const school = await installKith(kith.config, simulator);
    if (sample) await addSampleFollowUps(school.id, sample);
    for (const other of others) await connectSample(kith.config, school, simulator, other);
    console.error('The demo is ready. Open this address, and press Ctrl+C here to stop:');
    console.log(simulator.url);
    await interrupted;
  } finally {
    await kith.stop();
    await simulator.stop();
  }
}
