import { UserError } from '../server/system/user-error.ts';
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

const USUAL = 2000;
const LARGE = 5000;

/** These share one deployment, in this order. */
const ON_USUAL_COURSE = { syncs: measureSyncs, launches: measureLaunches, notes: measureNotes };
const SECTIONS = [...Object.keys(ON_USUAL_COURSE), 'large'];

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

/** The present code beside an earlier commit. docs/benchmarks.md gives the method. */
export async function run(section?: string): Promise<Figure[]> {
  if (section !== undefined && !SECTIONS.includes(section))
    throw new UserError(`There is no section "${section}". Choose from: ${SECTIONS.join(', ')}.`);
  const sections = section ? [section] : SECTIONS;
  requireProc();
  const baseline = await baselineVersion();

  const compare = async (
    size: number,
    measure: (version: Version, shape: CourseShape) => Promise<Measurement[]>,
  ): Promise<Figure[]> => {
    const shape = { students: Number(process.env.BENCH_STUDENTS ?? size), now: Date.now() };
    const of = (version: Version): Promise<Measurement[]> => {
      console.error(`${shape.students} students, ${version.name}`);
      return measure(version, shape);
    };
    return [
      { name: 'students', value: shape.students, unit: '', atLeast: size },
      ...sideBySide(await of(baseline), await of(PRESENT)),
    ];
  };
  return [
    ...(section === 'large'
      ? []
      : await compare(USUAL, (version, shape) => onUsualCourse(version, shape, sections))),
    ...(sections.includes('large') ? await compare(LARGE, onLargeCourse) : []),
  ];
}
