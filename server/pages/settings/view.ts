import { sort } from 'd3-array';
import { z } from 'zod';
import { isSyncing } from '../../actions/records/lifetime.ts';
import { proposeGoalPrompts } from '../../analysis/goals/prompts.ts';
import type { CourseOutline } from '../../course/course.ts';
import { allDiscussionsOf } from '../../course/discussions.ts';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { datesFor } from '../format/dates.ts';
import type { Staff } from '../scope/staff.ts';
import { list, parse, present } from '../shell/fields.ts';
import { firstDayOf, lastDayOf } from './days.ts';
import type { Picker, SettingsLocals } from './locals.ts';

export const LONGEST_LIST = 50;
/** Of the topics that students opened, only the newest can be picked: a forum has thousands. */
const MOST_STUDENT_TOPICS = 100;

interface Pickable {
  id: Id;
  title: string;
}

/** Staff's discussions in the course's order, then students' own. */
export const pickableTopics = memo(
  (course: CourseOutline): (Pickable & { byStudent: boolean })[] => {
    const excluded = new Set(course.settings.excludedTopicIds);
    const students = sort(course.topics, ({ createdAt }) => createdAt)
      .filter(({ kind }) => kind === 'open')
      .reverse()
      .filter(({ id }, index) => index < MOST_STUDENT_TOPICS || excluded.has(id));
    return [
      ...allDiscussionsOf(course).map(({ id, title }) => ({ id, title, byStudent: false })),
      ...students.map(({ id, title }) => ({ id, title, byStudent: true })),
    ];
  },
);

/** Those that hold one value, which two people cannot both have their way with. */
const SETTING_NAMES: Partial<Record<string, string>> = {
  startAt: 'the first day',
  endAt: 'the last day',
  listLength: 'the length of the list',
  grades: 'the grades comparison',
};

/** Leaving Kith's proposals as they are is thereby no change, so it goes on proposing new prompts. */
export function settingsInForce({ course, stored: { settings } }: Staff): CourseSettings {
  return { ...settings, goalTopicIds: settings.goalTopicIds ?? proposeGoalPrompts(course) };
}

/** What the form shows, for `changesIn`. */
function drawnSettings(staff: Staff): Partial<CourseSettings> {
  const { staffDigest, studentDigest, grades, goalAssignmentIds, ...rest } = settingsInForce(staff);
  const { switches } = staff.school;
  return {
    ...rest,
    ...(switches.messaging && { staffDigest, studentDigest }),
    ...(switches.grades && { grades }),
    ...(switches.submissions && { goalAssignmentIds }),
  };
}

export function settingsView(staff: Staff): SettingsLocals {
  const { stored, course, query, now } = staff;
  const { saved, replaced } = parse(z.object({ saved: present, replaced: list }), query);
  const { settings } = stored;
  const { timeZone } = course.calendar;
  const { startAt, endAt } = staff.overall.calendar;
  const inCourse = datesFor(timeZone, timeZone, now);
  return {
    settings,
    timeZone,
    term: `from ${inCourse.day(startAt)} ${endAt === null ? 'with no end date' : `through ${inCourse.day(endAt - 1)}`}`,
    days: {
      start: firstDayOf(settings.startAt, timeZone),
      end: lastDayOf(settings.endAt, timeZone),
      breaks: settings.breaks.map(({ from, to }) => ({
        from: firstDayOf(from, timeZone),
        to: lastDayOf(to, timeZone),
      })),
    },
    pickers: [excludedPicker(staff), goalPicker(staff)],
    assignments: course.assignments,
    longestList: LONGEST_LIST,
    connectedName:
      peopleById(course).get(stored.connection?.userId ?? '')?.name ??
      'the staff member who connected it',
    syncing: isSyncing(stored, now),
    saved,
    replaced: replaced.flatMap((name) => SETTING_NAMES[name] ?? []),
    drawn: JSON.stringify(drawnSettings(staff)),
  };
}

function choices(
  name: string,
  items: Pickable[],
  chosenIds: Id[],
  hintFor: (id: Id) => string,
): Picker['choices'] {
  return items
    .map(({ id, title }) => ({
      name,
      value: id,
      label: title,
      on: chosenIds.includes(id),
      hint: hintFor(id),
    }))
    .sort((a, b) => Number(b.on) - Number(a.on));
}

function excludedPicker({ course, stored }: Staff): Picker {
  return {
    heading: 'Excluded discussions',
    hint: 'Tick the optional ones. Silence there raises no flag, and they are never suggested.',
    choices: choices(
      'excludedTopicIds',
      pickableTopics(course),
      stored.settings.excludedTopicIds,
      () => '',
    ),
  };
}

function goalPicker({ course, school, stored: { settings } }: Staff): Picker {
  const proposed = proposeGoalPrompts(course);
  const prompts = pickableTopics(course).filter(({ byStudent }) => !byStudent);
  const textAssignments = school.switches.submissions
    ? course.assignments.filter(({ takesText }) => takesText)
    : [];
  return {
    heading: 'Goal prompts',
    hint: 'Tick where you ask students about their goals. Kith reads those answers as goal notes.',
    choices: [
      ...choices('goalTopicIds', prompts, settings.goalTopicIds ?? proposed, (id) =>
        proposed.includes(id) ? 'Proposed by Kith' : '',
      ),
      ...choices(
        'goalAssignmentIds',
        textAssignments,
        settings.goalAssignmentIds,
        () => 'Text assignment',
      ),
    ],
  };
}
