import { crashingCourse } from './faults/crash.ts';
import { digestOutage } from './faults/digest.ts';
import { killedErasure } from './faults/erasure.ts';
import { hangingSchool } from './faults/hang.ts';
import { kills } from './faults/kills.ts';
import type { Figure } from './figures.ts';
import { partsOf } from './parts.ts';
import type { Part } from './parts.ts';
import { runBenchmark } from './support/benchmark.ts';

/** These mostly wait, so they run side by side, each in a process of its own. */
const WAITING: Record<string, () => Promise<Figure[]>> = {
  erasure: killedErasure,
  crash: crashingCourse,
  digest: digestOutage,
};

async function inOwnProcess(section: string): Promise<Figure[]> {
  return (await runBenchmark(`faults:${section}`))
    .flatMap(({ figures }) => figures)
    .map((figure) => ({ ...figure, name: `${section}: ${figure.name}` }));
}

export const PARTS: Part[] = [
  ...partsOf({ kills, hang: hangingSchool }),
  {
    sections: Object.keys(WAITING),
    measure: async (chosen) =>
      chosen.length === 1
        ? WAITING[chosen[0]!]!()
        : (await Promise.all(chosen.map(inOwnProcess))).flat(),
  },
];
