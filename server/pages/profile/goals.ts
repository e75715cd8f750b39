import { summaryOf } from '../../actions/published/load.ts';
import { canvasNotesOf } from '../../analysis/goals/notes.ts';
import type { CoursePart } from '../../course/course.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import { listGoalNotes } from '../../store/entered/goal-notes.ts';
import { CONNECTION_WORDS, GOAL_CLASS_WORDS } from '../goals/words.ts';
import type { Staff } from '../scope/staff.ts';

const SHOWN = 4;

export interface GoalsView {
  classes: string[];
  /** Newest first. */
  notes: GoalNote[];
}

export async function goalsOf(staff: Staff, part: CoursePart, studentId: Id): Promise<GoalsView> {
  const { stored, summaries } = staff;
  const { goalClass, connectionClass } = summaryOf(summaries, studentId);
  const notes = [
    ...canvasNotesOf(part).filter(({ authorId }) => authorId === studentId),
    ...(await listGoalNotes(stored.key, studentId)),
  ];
  return {
    classes: [GOAL_CLASS_WORDS[goalClass], CONNECTION_WORDS[connectionClass]],
    notes: notes.sort((a, b) => b.createdAt - a.createdAt).slice(0, SHOWN),
  };
}
