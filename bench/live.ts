import type { Figure } from './figures.ts';
import { withDeployment } from './live/deployment.ts';
import type { CourseShape } from './live/deployment.ts';
import { measureStalls } from './live/large-course.ts';
import { measureLaunches } from './live/launches.ts';
import { sideBySide } from './live/measurement.ts';
import type { Measurement } from './live/measurement.ts';
import { measureNotes } from './live/notes.ts';
import { requireProc } from './support/process-tree.ts';
import { measureSyncs } from './live/syncs.ts';
import { baselineVersion, PRESENT } from './live/versions.ts';
import type { Version } from './live/versions.ts';
import type { Part } from './parts.ts';

const USUAL = 2000;
const LARGE = 5000;

/** These share one deployment, in this order. */
const ON_USUAL_COURSE = { syncs: measureSyncs, launches: measureLaunches, notes: measureNotes };

async function onUsualCourse(
  version: Version,
  shape: CourseShape,
  sections: string[],
): Promise<Measurement[]> {
  const { result } = await withDeployment(version, shape, async (kith) => {
    const measurements: Measurement[] = [];
    for (const [name, measure] of Object.entries(ON_USUAL_COURSE)) {
      if (!sections.includes(name)) continue;
      console.error(`  ${name}`);
      measurements.push(...(await measure(kith)));
    }
    return measurements;
  });
  return result;
}

async function onLargeCourse(version: Version, shape: CourseShape): Promise<Measurement[]> {
  const { result, megabytes } = await withDeployment(version, shape, measureStalls);
  const name = 'peak memory of all processes together';
  return [...result, { name, value: megabytes, unit: 'MB', atMost: 1000 }];
}

async function compare(
  size: number,
  measure: (version: Version, shape: CourseShape) => Promise<Measurement[]>,
): Promise<Figure[]> {
  requireProc();
  const baseline = await baselineVersion();
  const shape = { students: Number(process.env.BENCH_STUDENTS ?? size), now: Date.now() };
  const of = (version: Version): Promise<Measurement[]> => {
    console.error(`${shape.students} students, ${version.name}`);
    return measure(version, shape);
  };
  return [
    { name: 'students', value: shape.students, unit: '', atLeast: size },
    ...sideBySide(await of(baseline), await of(PRESENT)),
  ];
}

/** The present code beside an earlier commit. docs/benchmarks.md gives the method. */
export const PARTS: Part[] = [
  {
    sections: Object.keys(ON_USUAL_COURSE),
    measure: (chosen) => compare(USUAL, (version, shape) => onUsualCourse(version, shape, chosen)),
  },
  { sections: ['large'], measure: () => compare(LARGE, onLargeCourse) },
];
