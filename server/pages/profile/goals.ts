import { notesOf } from '../../analysis/goals/notes.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import { listGoalNotes } from '../../store/goal-notes.ts';
import { CONNECTION_WORDS, GOAL_CLASS_WORDS } from '../goals/words.ts';
import { pathInWords } from '../paths/words.ts';
import { weekLabelsOf } from '../format/dates.ts';
import type { Staff } from '../scope/staff.ts';

const SHOWN = 4;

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
  // A path is named in the whole class's words, which a section-limited reader may not see.
  const steps = scope.limited ? [] : pathInWords(survey.paths, studentId);
  return {
    classes: result
      ? [GOAL_CLASS_WORDS[result.goalClass], CONNECTION_WORDS[result.connectionClass]]
      : [],
    notes: notes.sort((a, b) => b.createdAt - a.createdAt).slice(0, SHOWN),
    path: steps
      .slice(-SHOWN)
      .map(({ week, label }) => ({ week: weekLabelsOf(course)[week] ?? '', label })),
  };
}
