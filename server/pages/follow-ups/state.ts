import { loadFlaggedIds } from '../../actions/follow-ups/flagged.ts';
import { latestByStudent, outcomeOf } from '../../actions/follow-ups/rules.ts';
import type { ContactOutcome } from '../../actions/follow-ups/rules.ts';
import { summaryOf } from '../../actions/published/load.ts';
import { OUTCOME_FIELDS } from '../../analysis/flags/outcomes.ts';
import type { Flag } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import type { FollowUp } from '../../store/entered/follow-ups.ts';
import { FLAG_LABELS } from '../format/labels.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Staff } from '../scope/staff.ts';

export type LabelledFlag = Flag & { label: string };

/** The published flags, less those that an opt-out has stopped since. */
export interface Flags {
  /** The flagged students in scope, those who can still be reached first. */
  flaggedIds: Id[];
  flagsOf: (studentId: Id) => LabelledFlag[];
}

export interface JudgedFollowUp extends FollowUp {
  /** Null unless it was a contact. */
  outcome: ContactOutcome | null;
}

/** The flags, and what staff have done about them. */
export interface FollowUpState extends Flags {
  /** Oldest first. */
  followUps: JudgedFollowUp[];
  latestFollowUps: Map<Id, JudgedFollowUp>;
}

export async function loadFlags(staff: Staff): Promise<Flags> {
  const { stored, school, scope, summaries } = staff;
  const order = await loadFlaggedIds(school, stored, staff);
  const flagged = new Set(order);
  return {
    flaggedIds: order.filter((id) => scope.ids.has(id)),
    flagsOf: (id) => {
      const flags = flagged.has(id) ? summaryOf(summaries, id).flags : [];
      return flags.map((flag) => ({ ...flag, label: FLAG_LABELS[flag.kind] }));
    },
  };
}

/** With `studentIds`, it holds only those students' follow-ups. */
export async function loadFollowUpState(staff: Staff, studentIds?: Id[]): Promise<FollowUpState> {
  const [flags, stored] = await Promise.all([
    loadFlags(staff),
    listFollowUps(staff.stored.key, studentIds),
  ]);
  const inScope = stored.filter(({ studentId }) => staff.scope.ids.has(studentId));
  const contactedIds = inScope.flatMap(({ kind, studentId }) =>
    kind === 'contacted' ? studentId : [],
  );
  const details = await loadManyDetails(staff.stored, contactedIds, OUTCOME_FIELDS);
  const followUps = inScope.map((followUp) => {
    const evidence = followUp.kind === 'contacted' && details.get(followUp.studentId);
    return { ...followUp, outcome: evidence ? outcomeOf(staff, followUp, evidence) : null };
  });
  return { ...flags, followUps, latestFollowUps: latestByStudent(followUps) };
}
