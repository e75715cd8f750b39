import type { CourseOutline } from './course.ts';
import { memo } from './memo.ts';
import type { Group, Id } from './record.ts';

const groupIdsByMember = memo((groups: Group[]): Map<Id, (Id | null)[]> => {
  const byMember = new Map<Id, (Id | null)[]>();
  for (const { id, memberIds } of groups) {
    for (const memberId of memberIds)
      byMember.set(memberId, [...(byMember.get(memberId) ?? [null]), id]);
  }
  return byMember;
});

/** A student's groups, after null for the class as a whole. */
export function groupIdsOf({ groups }: CourseOutline, studentId: Id): readonly (Id | null)[] {
  return groupIdsByMember(groups).get(studentId) ?? [null];
}
