import { z } from 'zod';
import { proposeGoalPrompts } from '../../analysis/goals/prompts.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { WEEK } from '../../course/time.ts';
import type { Span } from '../../course/time.ts';
import { UserError } from '../../system/user-error.ts';
import type { Staff } from '../scope/staff.ts';
import { list, parse, present, text } from '../shell/fields.ts';
import { endOfDay, startOfDay } from './days.ts';
import { LONGEST_LIST, pickableTopics } from './view.ts';

const MOST_BREAKS = 20;
const LONGEST_COURSE_YEARS = 5;

function refuse(cause: string): never {
  throw new UserError(`${cause} Nothing was saved.`);
}

const LIST_RULE = `The list can hold from 1 to ${LONGEST_LIST} students. Nothing was saved.`;

const settingsForm = z.object({
  listLength: text
    .transform(Number)
    .pipe(z.int(LIST_RULE).min(1, LIST_RULE).max(LONGEST_LIST, LIST_RULE)),
  start: text,
  end: text,
  breakFrom: list,
  breakTo: list,
  excludedTopicIds: list,
  goalTopicIds: list,
  goalAssignmentIds: list,
  suggestions: present,
  staffDigest: present,
  studentDigest: present,
  grades: present,
  firstAssignmentId: text,
  secondAssignmentId: text,
});

type SettingsForm = z.infer<typeof settingsForm>;

/** The settings that the posted form asks for. Parts that the school has turned off stay as they were. */
export function settingsFrom(staff: Staff): CourseSettings {
  const { school, course, stored } = staff;
  const form = parse(settingsForm, staff.form);
  const ticked = (ids: Id[], known: { id: Id }[]): Id[] => {
    const values = new Set(ids);
    return known.map(({ id }) => id).filter((id) => values.has(id));
  };
  const topics = pickableTopics(course);
  return {
    ...stored.settings,
    ...datesFrom(staff, form),
    excludedTopicIds: ticked(form.excludedTopicIds, topics),
    goalTopicIds: chosenGoalTopics(staff, ticked(form.goalTopicIds, topics)),
    goalAssignmentIds: ticked(form.goalAssignmentIds, course.assignments),
    listLength: form.listLength,
    suggestions: form.suggestions,
    ...(school.switches.messaging && {
      staffDigest: form.staffDigest,
      studentDigest: form.studentDigest,
    }),
    ...(school.switches.grades && { grades: gradesFrom(staff, form) }),
  };
}

/** Leaving Kith's proposals as they are is no choice, so it goes on proposing new prompts. */
function chosenGoalTopics({ course, stored }: Staff, tickedIds: Id[]): Id[] | null {
  const proposed = proposeGoalPrompts(course);
  const unchanged =
    tickedIds.length === proposed.length && proposed.every((id) => tickedIds.includes(id));
  return stored.settings.goalTopicIds === null && unchanged ? null : tickedIds;
}

function datesFrom(
  { course, now }: Staff,
  form: SettingsForm,
): Pick<CourseSettings, 'startAt' | 'endAt' | 'breaks'> {
  const zone = course.calendar.timeZone;
  const startAt = startOfDay(form.start, zone);
  const endAt = endOfDay(form.end, zone);
  if (startAt !== null && endAt !== null && endAt <= startAt)
    refuse('The last day comes before the first.');
  if (startAt !== null && now - startAt > LONGEST_COURSE_YEARS * 52 * WEEK) {
    refuse(`The first day can be at most ${LONGEST_COURSE_YEARS} years ago.`);
  }

  const lastDays = form.breakTo;
  const breaks = form.breakFrom.flatMap((firstDay, index): Span[] => {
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

function gradesFrom({ course }: Staff, form: SettingsForm): CourseSettings['grades'] {
  if (!form.grades) return null;
  const [first, second] = [form.firstAssignmentId, form.secondAssignmentId].map((chosen) =>
    course.assignments.find(({ id }) => id === chosen),
  );
  if (!first || !second || first === second)
    refuse('The grades comparison needs two different assessments.');
  return { firstAssignmentId: first.id, secondAssignmentId: second.id };
}
