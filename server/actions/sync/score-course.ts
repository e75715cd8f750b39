import { max, min } from 'd3-array';
import { analyse } from '../../analysis/analyse.ts';
import { tallyDiscussions } from '../../analysis/discussions.ts';
import { findQuestions } from '../../analysis/questions.ts';
import type { Snapshot } from '../../analysis/score.ts';
import { openThreadsOf, standingsOf } from '../../analysis/standings.ts';
import { workloadsOf } from '../../analysis/workload.ts';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import { nextDeadline } from '../../course/progress.ts';
import type { CourseFacts } from '../../course/record.ts';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { termOf } from '../../course/term.ts';
import { weeksOf } from '../../course/weeks.ts';
import type { Generation } from '../../store/courses.ts';
import type { RowSet } from '../../store/rebuildable/collection.ts';
import { discussionRows } from '../../store/rebuildable/discussions.ts';
import { modelRows, readModels } from '../../store/rebuildable/models.ts';
import { Details, readCardsToKeep, resultRows } from '../../store/rebuildable/results.ts';
import { standingRows } from '../../store/rebuildable/standings.ts';
import { surveyRows } from '../../store/rebuildable/survey.ts';
import { workloadRows } from '../../store/rebuildable/workloads.ts';
import { readWhole } from '../published/generation.ts';
import { figuresOf } from '../schools/course-figures.ts';
import { assembleRecord } from './assemble-record.ts';
import { quotedTopics } from './quoted-topics.ts';
import type { CourseJob } from './sync-course.ts';

/** Silences grow even in a course where nothing happens. */
const RESULTS_LIFETIME = 6 * HOUR;

interface ScoredCourse {
  snapshot: Snapshot;
  rows: RowSet[];
  /** What the scheduler and the lists of courses need to know without opening it. */
  outline: Pick<
    Generation,
    | 'scoredAt'
    | 'scoreBy'
    | 'students'
    | 'postedAt'
    | 'endAt'
    | 'timeZone'
    | 'workloads'
    | 'figures'
  >;
}

/** Analyses the facts together with what people have entered. */
export async function scoreCourse(
  { school, held }: CourseJob,
  facts: CourseFacts,
  { asOf, learns }: { asOf: Time; learns: boolean },
): Promise<ScoredCourse> {
  const record = await assembleRecord(school, held, facts, asOf);
  const known = learns
    ? null
    : await readWhole(held, async (reader) => ({
        models: await readModels(reader),
        previous: {
          details: await reader.fields(Details, null, ['notes']),
          suggestions: await readCardsToKeep(reader),
        },
      }));
  const { course, snapshot, learned } = analyse({ record, asOf, models: null, ...known });
  const [standings, open] = [standingsOf(course, snapshot.students), openThreadsOf(course)];
  const workloads = workloadRows(workloadsOf(course, snapshot), record.settings);
  return {
    snapshot,
    rows: [
      ...resultRows(
        snapshot,
        record.settings,
        quotedTopics(course, snapshot.students, standings, open),
      ),
      ...standingRows(standings, open),
      workloads.rows,
      ...discussionRows(tallyDiscussions(course), findQuestions(course)),
      ...(learned ? [...modelRows(learned.models), ...surveyRows(learned.survey)] : []),
    ],
    outline: {
      scoredAt: asOf,
      scoreBy: Math.min(asOf + RESULTS_LIFETIME, nextDate(course)),
      students: studentsOf(course).length,
      postedAt: max(course.posts, ({ createdAt }) => createdAt) ?? 0,
      endAt: termOf(course).endAt,
      timeZone: course.calendar.timeZone,
      workloads: workloads.keys,
      figures: await figuresOf(held.key, course, snapshot),
    },
  };
}

/** When something next opens, falls due or ends. */
function nextDate(course: Course): Time {
  const { topics, duties, settings, asOf } = course;
  const dates = [
    ...topics.flatMap(({ dueAt, audience }) => [
      dueAt,
      ...audience.rules.flatMap(({ opensAt, closesAt }) => [opensAt, closesAt]),
    ]),
    ...duties.map(({ dueAt }) => dueAt),
    ...[...settings.breaks, ...weeksOf(course)].flatMap(({ from, to }) => [from, to]),
    termOf(course).endAt,
    nextDeadline(course),
  ];
  return min(dates, (at) => (at !== null && at > asOf ? at : null)) ?? Infinity;
}
