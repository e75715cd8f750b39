import { ENGLISH } from '../../system/languages.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import { auditStaff, studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import type { PageReply } from '../shell/reply.ts';
import { contentsFor } from './contents.ts';

/** A student's page as they would find it, less their drafts and other sections' classmates. */
export async function previewPage(staff: Staff): Promise<PageReply> {
  const { scope, params, session } = staff;
  const student = studentFor(staff, params.id);
  const contents = await contentsFor(
    { ...staff, studentId: student.id, mayView: scope.mayView },
    { language: ENGLISH, timeZone: session.timeZone, seesDrafts: false },
  );
  await auditStaff(staff, { action: 'preview', subjectId: student.id });
  return staffPage(staff, 'student/preview', {
    ...contents,
    title: `${student.name}’s page`,
    student: personView(student),
    isEmbedded: false,
    example: null,
    readOnly: true,
    hidden: null,
    hiddenPlace: 0,
    done: null,
    deletedNote: null,
  });
}
