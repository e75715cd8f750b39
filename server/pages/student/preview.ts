import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import { auditStaff, studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import type { PageReply } from '../shell/reply.ts';
import { cardView } from './cards.ts';
import { contentsFor } from './contents.ts';

/** A student's page as they would find it, less their drafts and other sections' classmates. */
export async function previewPage(staff: Staff): Promise<PageReply> {
  const { scope, dates, params, now } = staff;
  const student = studentFor(staff, params.id);
  const contents = await contentsFor(
    { ...staff, studentId: student.id },
    { seesDrafts: false, mayView: scope.mayView },
  );
  await auditStaff(staff, { action: 'preview', subjectId: student.id });
  return staffPage(staff, 'student/preview', {
    ...contents,
    title: `${student.name}’s page`,
    student: personView(student),
    cards: contents.cards.map((card) => ({ ...cardView(card, dates, now), opened: false })),
    example: null,
    readOnly: true,
    hidden: null,
    hiddenPlace: 0,
    done: null,
    deletedNote: null,
  });
}
