import { DateTime } from 'luxon';
import { WEEK } from '../../course/time.ts';
import { enrol } from '../world/roster.ts';
import { newId, userOf } from '../world/world.ts';
import { addSampleCourse } from './generate.ts';
import type { Sample } from './generate.ts';

const OTHERS = [
  { name: 'evening class', colleague: 'Tomasz Brennan', students: 24, weeks: 6, seed: 2 },
  { name: 'honors seminar', colleague: 'Ines Okafor', students: 8, weeks: 4, seed: 3 },
];

/** Two small classes that the sample's teacher shares with a colleague, in the same term. */
export function addOtherCourses({ course, cast }: Sample): Sample[] {
  const { world } = course;
  const startAt = course.startAt ?? world.clock.now();
  const termName = `${DateTime.fromMillis(startAt).toFormat('LLLL yyyy', { locale: 'en' })} term`;
  course.term = { id: newId(world), name: termName };
  course.subAccount = { id: newId(world), name: 'Environmental Studies' };
  const elsewhere = { id: newId(world), name: 'Continuing Education' };
  return OTHERS.map(({ name, colleague, ...options }, index) => {
    const other = addSampleCourse(world, {
      ...options,
      ...{ sections: 1, groupSize: 0, coursework: false, checkpoints: true },
    });
    other.course.name = `${course.name}: ${name}`;
    other.course.code = `${course.code} ${name}`;
    other.course.term = course.term;
    other.course.subAccount = index === 0 ? elsewhere : course.subAccount;
    userOf(world, other.cast.teacher).name = colleague;
    enrol(other.course, cast.teacher, 'teacher', { createdAt: startAt - WEEK });
    return other;
  });
}
