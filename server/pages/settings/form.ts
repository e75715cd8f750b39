import { proposeGoalPrompts } from '../../analysis/goals/prompts.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { WEEK } from '../../course/time.ts';
import type { Span } from '../../course/time.ts';
import { UserError } from '../../system/user-error.ts';
import type { Staff } from '../scope/staff.ts';
import { endOfDay, startOfDay } from './days.ts';
import { LONGEST_LIST, pickableTopics } from './view.ts';

const MOST_BREAKS = 20;
const LONGEST_COURSE_YEARS = 5;

function refuse(cause: string): never {
  throw new UserError(`${cause} Nothing was saved.`);
}

/** The settings that the posted form asks for. Parts that the school has turned off stay as they were. */
export function settingsFrom(staff: Staff): CourseSettings {
  const { form, school, course, stored } = staff;
  const listLength = Number(form.get('listLength'));
  if (!Number.isInteger(listLength) || listLength < 1 || listLength > LONGEST_LIST) {
    refuse(`The list can hold from 1 to ${LONGEST_LIST} students.`);
  }
  const ticked = (name: string, known: { id: Id }[]): Id[] => {
    const values = new Set(form.getAll(name));
    return known.map(({ id }) => id).filter((id) => values.has(id));
  };
  const topics = pickableTopics(course);
  return {
    ...stored.settings,
    ...datesFrom(staff),
    excludedTopicIds: ticked('excludedTopicIds', topics),
    goalTopicIds: chosenGoalTopics(staff, ticked('goalTopicIds', topics)),
    goalAssignmentIds: ticked('goalAssignmentIds', course.assignments),
    listLength,
    suggestions: form.has('suggestions'),
    ...(school.switches.messaging && {
      staffDigest: form.has('staffDigest'),
      studentDigest: form.has('studentDigest'),
    }),
    ...(school.switches.grades && { grades: gradesFrom(staff) }),
  };
}

/** Leaving Kith's proposals as they are is no choice, so it goes on proposing new prompts. */
function chosenGoalTopics({ course, stored }: Staff, tickedIds: Id[]): Id[] | null {
  const proposed = proposeGoalPrompts(course);
  const unchanged =
    tickedIds.length === proposed.length && proposed.every((id) => tickedIds.includes(id));
  return stored.settings.goalTopicIds === null && unchanged ? null : tickedIds;
}

function datesFrom({
  form,
  course,
  now,
}: Staff): Pick<CourseSettings, 'startAt' | 'endAt' | 'breaks'> {
  const zone = course.calendar.timeZone;
  const startAt = startOfDay(form.get('start'), zone);
  const endAt = endOfDay(form.get('end'), zone);
  if (startAt !== null && endAt !== null && endAt <= startAt)
    refuse('The last day comes before the first.');
  if (startAt !== null && now - startAt > LONGEST_COURSE_YEARS * 52 * WEEK) {
    refuse(`The first day can be at most ${LONGEST_COURSE_YEARS} years ago.`);
  }

  const lastDays = form.getAll('breakTo');
  const breaks = form.getAll('breakFrom').flatMap((firstDay, index): Span[] => {
    const from = startOfDay(firstDay, zone);
    const to = endOfDay(lastDays[index] ?? null, zone);
    if (from === null && to === null) return [];
    if (from === null || to === null) refuse('A break needs both a first and a last day.');
    if (to <= from) refuse('A break ends before it starts.');
    return [{ from, to }];
  });
  if (breaks.length > MOST_BREAKS) refuse(`A course can have at most ${MOST_BREAKS} breaks.`);
  return { startAt, endAt, breaks: breaks.sort((a, b) => a.from - b.from) };
}

function gradesFrom({ form, course }: Staff): CourseSettings['grades'] {
  if (!form.has('grades')) return null;
  const [first, second] = ['firstAssignmentId', 'secondAssignmentId'].map((name) =>
    course.assignments.find(({ id }) => id === form.get(name)),
  );
  if (!first || !second || first === second)
    refuse('The grades comparison needs two different assessments.');
  return { firstAssignmentId: first.id, secondAssignmentId: second.id };
}
