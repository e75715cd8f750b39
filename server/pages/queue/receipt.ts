import { z } from 'zod';
import { peopleById } from '../../course/people.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text } from '../shell/fields.ts';
import { queueView } from './state.ts';
import type { TeamQueue, QueueView } from './state.ts';

/** The post or group that the reader has just marked done. */
export function justDone(staff: Staff, queue: TeamQueue): QueueView | null {
  const { course, scope, session } = staff;
  const { marked } = parse(z.object({ marked: text }), staff.query);
  const [, subject, subjectId = ''] = /^(post|group)-(.+)/.exec(marked) ?? [];
  const item = queue(subject === 'post' ? 'post' : 'group', subjectId);
  if (!item?.done || item.staffId !== session.userId) return null;
  if (item.studentId !== null && !scope.mayView(item.studentId)) return null;
  const label =
    item.studentId === null
      ? course.groups.find(({ id }) => id === subjectId)?.name
      : `${peopleById(course).get(item.studentId)?.name ?? 'a student'}’s post`;
  return queueView(staff, queue, { ...item, label: label ?? 'a group' });
}
