import { page } from '../route.ts';
import type { Reply } from '../route.ts';
import { auditStaff, studentFor } from '../staff/page.ts';
import type { Staff } from '../staff/page.ts';
import { personView } from '../staff/person.ts';
import { cardView } from './cards.ts';
import { contentsFor } from './contents.ts';

/** A student's page as they would find it, less their drafts and other sections' classmates. */
export async function previewPage(staff: Staff): Promise<Reply> {
  const { stored, scope, dates, params, now } = staff;
  const student = studentFor(staff, params.id);
  const contents = await contentsFor(
    { stored, loaded: staff, studentId: student.id, now },
    { seesDrafts: false, mayView: scope.mayView },
  );
  await auditStaff(staff, { action: 'preview', subjectId: student.id });
  return page('student/preview', {
    ...contents,
    title: `${student.name}’s page`,
    student: personView(student),
    cards: contents.cards.map((card) => cardView(card, dates, now)),
    readOnly: true,
  });
}
