import type { Flag } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import { listFollowUps } from '../../store/follow-ups.ts';
import type { FollowUp } from '../../store/follow-ups.ts';
import { listOptedOutIds } from '../../store/student-choices.ts';
import type { Staff } from '../scope/staff.ts';
import { FLAG_LABELS } from '../format/labels.ts';

export type LabelledFlag = Flag & { label: string };

/** The snapshot's flags, less those that an opt-out has stopped since. */
export interface Flags {
  /** The flagged students in scope, those who can still be reached first. */
  flaggedIds: Id[];
  flagsOf: (studentId: Id) => LabelledFlag[];
}

/** The flags, and what staff have done about them. */
export interface FollowUpState extends Flags {
  /** Oldest first. */
  followUps: FollowUp[];
  latestFollowUps: Map<Id, FollowUp>;
}

export async function loadFlags(staff: Staff): Promise<Flags> {
  const { stored, school, scope, results, snapshot } = staff;
  const unflagged = new Set(
    school.switches.optOutStopsFlags ? await listOptedOutIds(stored.key) : [],
  );
  return {
    flaggedIds: snapshot.attention.order.filter((id) => scope.ids.has(id) && !unflagged.has(id)),
    flagsOf: (id) => {
      const flags = unflagged.has(id) ? [] : (results.get(id)?.flags ?? []);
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
  const followUps = stored.filter(({ studentId }) => staff.scope.ids.has(studentId));
  const latestFollowUps = new Map(followUps.map((followUp) => [followUp.studentId, followUp]));
  return { ...flags, followUps, latestFollowUps };
}
