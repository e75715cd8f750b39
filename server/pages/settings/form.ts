import { z } from 'zod';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { WEEK } from '../../course/time.ts';
import type { Span } from '../../course/time.ts';
import { UserError } from '../../system/user-error.ts';
import { datesFor } from '../format/dates.ts';
import type { Staff } from '../scope/staff.ts';
import { changesIn } from '../shell/changes.ts';
import type { FormChanges } from '../shell/changes.ts';
import { list, parse, present, text } from '../shell/fields.ts';
import { endOfDay, startOfDay } from './days.ts';
import { LONGEST_LIST, pickableTopics, settingsInForce } from './view.ts';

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

/** What the posted form changes in the settings as they now stand. */
export function settingsChanges(staff: Staff): FormChanges<CourseSettings> {
  const current = settingsInForce(staff);
  const { changes, replaced } = changesIn(staff.form, settingsFrom(staff), current);
  if ('startAt' in changes || 'endAt' in changes) checkTerm(staff, { ...current, ...changes });
  if (changes.breaks?.sort((a, b) => a.from - b.from).at(MOST_BREAKS))
    refuse(`A course can have at most ${MOST_BREAKS} breaks.`);
  return { changes, replaced };
}

/** It leaves out the parts that the school has turned off. */
function settingsFrom(staff: Staff): Partial<CourseSettings> {
  const { school, course } = staff;
  const form = parse(settingsForm, staff.form);
  const ticked = (ids: Id[], known: { id: Id }[]): Id[] => {
    const values = new Set(ids);
    return known.map(({ id }) => id).filter((id) => values.has(id));
  };
  const topics = pickableTopics(course);
  return {
    ...datesFrom(staff, form),
    excludedTopicIds: ticked(form.excludedTopicIds, topics),
    goalTopicIds: ticked(form.goalTopicIds, topics),
    ...(school.switches.submissions && {
      goalAssignmentIds: ticked(form.goalAssignmentIds, course.assignments),
    }),
    listLength: form.listLength,
    suggestions: form.suggestions,
    ...(school.switches.messaging && {
      staffDigest: form.staffDigest,
      studentDigest: form.studentDigest,
    }),
    ...(school.switches.grades && { grades: gradesFrom(staff, form) }),
  };
}

function checkTerm({ course, overall, now }: Staff, { startAt, endAt }: CourseSettings): void {
  if (startAt !== null && now - startAt > LONGEST_COURSE_YEARS * 52 * WEEK) {
    refuse(`The first day can be at most ${LONGEST_COURSE_YEARS} years ago.`);
  }
  if (endAt === null) return;
  if (startAt !== null) {
    if (endAt <= startAt) refuse('The last day comes before the first.');
    return;
  }
  // The published calendar may still go by a first day that has just been cleared.
  const followed = (course.settings.startAt === null ? overall : course).calendar.startAt;
  const { timeZone } = course.calendar;
  if (followed !== null && endAt <= followed) {
    const day = datesFor(timeZone, timeZone, now).day(followed);
    refuse(`The last day comes before the course's start on ${day}.`);
  }
}

function datesFrom(
  { course }: Staff,
  form: SettingsForm,
): Pick<CourseSettings, 'startAt' | 'endAt' | 'breaks'> {
  const zone = course.calendar.timeZone;
  const lastDays = form.breakTo;
  const breaks = form.breakFrom.flatMap((firstDay, index): Span[] => {
    const from = startOfDay(firstDay, zone);
    const to = endOfDay(lastDays[index] ?? null, zone);
    if (from === null && to === null) return [];
    if (from === null || to === null) refuse('A break needs both a first and a last day.');
    if (to <= from) refuse('A break ends before it starts.');
    return [{ from, to }];
  });
  return { startAt: startOfDay(form.start, zone), endAt: endOfDay(form.end, zone), breaks };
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
