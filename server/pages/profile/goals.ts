import { loadSurvey, summaryOf } from '../../actions/published/load.ts';
import { canvasNotesOf } from '../../analysis/goals/notes.ts';
import type { CoursePart } from '../../course/course.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import { listGoalNotes } from '../../store/entered/goal-notes.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { CONNECTION_WORDS, GOAL_CLASS_WORDS } from '../goals/words.ts';
import { pathInWords } from '../paths/words.ts';
import type { Staff } from '../scope/staff.ts';

const SHOWN = 4;

export interface GoalsView {
  classes: string[];
  /** Newest first. */
  notes: GoalNote[];
  path: { week: string; label: string }[];
}

export async function goalsOf(staff: Staff, part: CoursePart, studentId: Id): Promise<GoalsView> {
  const { stored, summaries, scope } = staff;
  const { goalClass, connectionClass } = summaryOf(summaries, studentId);
  const notes = [
    ...canvasNotesOf(part).filter(({ authorId }) => authorId === studentId),
    ...(await listGoalNotes(stored.key, studentId)),
  ];
  // A path is named in the whole class's words, which a section-limited reader may not see.
  const paths = scope.limited ? null : await loadSurvey(stored, 'paths');
  const steps = paths ? pathInWords(paths, studentId) : [];
  return {
    classes: [GOAL_CLASS_WORDS[goalClass], CONNECTION_WORDS[connectionClass]],
    notes: notes.sort((a, b) => b.createdAt - a.createdAt).slice(0, SHOWN),
    path: steps
      .slice(-SHOWN)
      .map(({ week, label }) => ({ week: weekLabelsOf(staff)[week] ?? '', label })),
  };
}
