import { crashingCourse } from './faults/crash.ts';
import { digestOutage } from './faults/digest.ts';
import { killedErasure } from './faults/erasure.ts';
import { hangingSchool } from './faults/hang.ts';
import { kills } from './faults/kills.ts';
import { partsOf } from './parts.ts';
import type { Part } from './parts.ts';

/** `digest` is last, since it moves the clock. */
export const PARTS: Part[] = partsOf({
  kills,
  erasure: killedErasure,
  crash: crashingCourse,
  hang: hangingSchool,
  digest: digestOutage,
});
