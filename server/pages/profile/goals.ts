import { notesOf } from '../../analysis/goals/notes.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import { listGoalNotes } from '../../store/goal-notes.ts';
import type { Staff } from '../staff/page.ts';

const SHOWN = 6;

export interface GoalsView {
  classes: string[];
  /** Newest first. */
  notes: GoalNote[];
  path: { week: string; label: string }[];
}

export async function goalsOf(staff: Staff, studentId: Id): Promise<GoalsView> {
  const { stored, course, results, survey, scope } = staff;
  const result = results.get(studentId);
  const notes = [
    ...notesOf(course).filter(({ authorId }) => authorId === studentId),
    ...(await listGoalNotes(stored.key, studentId)),
  ];
  return {
    classes: [],
    notes: notes.sort((a, b) => b.createdAt - a.createdAt).slice(0, SHOWN),
    path: [],
  };
}
