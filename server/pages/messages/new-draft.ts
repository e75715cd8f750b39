import { randomUUID } from 'node:crypto';
import { groups, rollup } from 'd3-array';
import { z } from 'zod';
import { summaryOf } from '../../actions/published/load.ts';
import { OWED } from '../../course/progress.ts';
import type { Person } from '../../course/record.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import { listWordings } from '../../store/entered/wordings.ts';
import { UserError } from '../../system/user-error.ts';
import { discussionFor } from '../discussions/grid.ts';
import { loadFlags } from '../follow-ups/state.ts';
import type { Scope } from '../scope/scope.ts';
import { writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { list, optional, parse, text } from '../shell/fields.ts';
import { backPath } from '../shell/places.ts';
import { MOST_REMINDED, recipientsFrom } from './draft.ts';
import type { MessageDraft, MessagePart } from './draft.ts';
import { greetingNameOf } from './greeting.ts';
import { loadOwing } from './owing.ts';
import { FIRST_NAME, unfilledPlaceholderIn, valuesFor } from './placeholders.ts';
import { loadRemindedIds, reminderDraftKey } from './reminders.ts';
import { kithWording, situationOf } from './wording.ts';
import type { Situation } from './wording.ts';

const newDraftQuery = z.object({
  to: list,
  back: text,
  discussion: optional,
  owes: z.enum(OWED).catch('first-post'),
});

/** A reminder goes to those in `showing`, the reader's section or group. */
export async function newDraft(staff: Staff, showing: Scope): Promise<MessageDraft> {
  const { to, discussion, owes, ...query } = parse(newDraftQuery, staff.query);
  const back = backPath(query.back);
  if (discussion === null) {
    const key = randomUUID();
    const students = recipientsFrom(staff, to, key);
    const parts = await partsFor(staff, key, students, await loadSituations(staff, students));
    return { key, back, withLinks: true, parts };
  }
  const { id: discussionId } = discussionFor(staff, discussion);
  const key = reminderDraftKey({ discussionId, owes }, showing.filter);
  const [owing, remindedIds] = await Promise.all([
    loadOwing(staff, key),
    loadRemindedIds(staff.stored.key, discussionId, owes),
  ]);
  const students = showing.students
    .filter(({ id }) => owing.has(id) && !remindedIds.has(id))
    .slice(0, MOST_REMINDED);
  if (students.length === 0)
    throw new UserError(
      'Nobody is left to remind: each student has done it, or has been reminded.',
    );
  return { key, back, withLinks: false, parts: await partsFor(staff, key, students, () => owes) };
}

async function loadSituations(
  staff: Staff,
  students: Person[],
): Promise<(student: Person) => Situation> {
  const [{ flagsOf }, followUps] = await Promise.all([
    loadFlags(staff),
    listFollowUps(
      staff.stored.key,
      students.map(({ id }) => id),
    ),
  ]);
  const contacts = rollup(
    followUps.filter(({ kind }) => kind === 'contacted'),
    (made) => made.length,
    ({ studentId }) => studentId,
  );
  return ({ id }) =>
    situationOf({
      flagKinds: flagsOf(id).map(({ kind }) => kind),
      given: summaryOf(staff.summaries, id).participation.given,
      contacts: contacts.get(id) ?? 0,
    });
}

/** Students with the same wording share a part. It is the sender's own, where that can be filled in. */
export async function partsFor(
  staff: Staff,
  key: string,
  students: Person[],
  situationFor: (student: Person) => Situation,
): Promise<MessagePart[]> {
  const [owing, wordings] = await Promise.all([
    loadOwing(staff, key),
    listWordings(writerOf(staff)),
  ]);
  const worded = students.map((student) => {
    const [situation, progress] = [situationFor(student), owing.get(student.id)];
    const own = wordings.get(situation);
    const fits =
      own && !unfilledPlaceholderIn(own.subject + own.body, valuesFor(staff, student, progress));
    return {
      student,
      situation,
      ...(fits ? own : kithWording(situation, progress, staff.session.name)),
    };
  });
  return groups(worded, ({ situation, body }) => situation + body).flatMap(
    ([, [first, ...others]]) => {
      if (!first) return [];
      const { student, situation, subject, body } = first;
      const greeted = others.length === 0 ? greetingNameOf(student.name) : FIRST_NAME;
      const recipients = [student, ...others.map((other) => other.student)];
      return { recipients, situation, subject, body: body.replaceAll(FIRST_NAME, () => greeted) };
    },
  );
}
