import { emptyRecord } from '../../course/record.ts';
import type { CourseRecord } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import { groundTruth } from '../truth/ground-truth.ts';
import { addPage } from '../world/coursework.ts';
import type { SimCourse, World } from '../world/types.ts';
import { addCourse, createWorld } from '../world/world.ts';
import { addCoursework } from './assignments.ts';
import { addVisits, applyDrops } from './attendance.ts';
import { createChance } from './chance.ts';
import { addOddities } from './oddities.ts';
import { addAnonymousTopic, addStudentTopics } from './open-topics.ts';
import { SAMPLE } from './options.ts';
import type { CourseOptions, Planted, SampleOptions } from './options.ts';
import { addCast, addStudyGroups, createStudents, enrolStudents } from './people.ts';
import { plant } from './plant.ts';
import { addIntroductions, addWeeklyPrompts } from './prompts.ts';
import { weekStarts } from './stage.ts';
import type { Cast, Stage } from './stage.ts';

const WEEKS_TO_COME = 4;

export interface Sample {
  course: SimCourse;
  cast: Cast;
  planted: Planted[];
}

/** A school with one generated course. The same options and time give the same school. */
export function generateWorld({ now, ...options }: SampleOptions = {}): World & Sample {
  const world = createWorld({ now, longIds: options.everyFeature });
  return Object.assign(world, addSampleCourse(world, options));
}

/** A generated course as an analysis takes it, with every drop, like and visit at its true time. */
export function generateRecord(options: SampleOptions = {}): {
  record: CourseRecord;
  planted: Planted[];
} {
  const world = generateWorld(options);
  return { record: { ...emptyRecord(), ...groundTruth(world) }, planted: world.planted };
}

/** Adds a "post once, reply twice" credit course, with people of its own, up to the world's now. */
export function addSampleCourse(world: World, chosen: Partial<CourseOptions> = {}): Sample {
  const stage = setStage(world, { ...SAMPLE, ...chosen });
  const { course, options, cast, weekStart } = stage;
  const planted = plant(stage);
  enrolStudents(stage);
  addPage(course, 'Start here', {
    text: 'Each week you will look closely at your own city, and compare notes with the class.',
    revisions: [{ editorId: cast.teacher, at: weekStart(0) - WEEK }],
  });
  addIntroductions(stage);
  addWeeklyPrompts(stage);
  addAnonymousTopic(stage);
  addStudentTopics(stage);
  if (options.coursework) addCoursework(stage);
  addVisits(stage);
  applyDrops(stage);
  if (options.everyFeature) addOddities(stage);
  return { course, cast, planted };
}

function setStage(world: World, options: CourseOptions): Stage {
  const now = world.clock.now();
  const course = addCourse(world, 'Cities and Climate', { code: 'ENVS 210' });
  const weekStart = weekStarts(now, course.timeZone, options);
  course.startAt = weekStart(0);
  course.endAt = weekStart(options.weeks + WEEKS_TO_COME);
  const setting = { course, options, chance: createChance(options.seed), weekStart };
  const cast = addCast(course, weekStart(0) - 3 * WEEK);
  const students = createStudents(setting);
  const studyGroups = addStudyGroups(setting, students);
  return {
    ...setting,
    wordChance: createChance(options.seed + 1),
    now,
    cast,
    students,
    studyGroups,
  };
}
