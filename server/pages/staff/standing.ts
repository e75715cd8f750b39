import type { Flag } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import { listFollowUps } from '../../store/follow-ups.ts';
import type { FollowUp } from '../../store/follow-ups.ts';
import { listOptedOutIds } from '../../store/student-choices.ts';
import type { Staff } from './page.ts';
import { FLAG_LABELS } from './words.ts';

export type LabelledFlag = Flag & { label: string };

/** The snapshot's flags, joined with what people have chosen since. */
export interface Standing {
  /** The flagged students in scope, those who can still be reached first. */
  flaggedIds: Id[];
  flagsOf: (studentId: Id) => LabelledFlag[];
  /** Oldest first. */
  followUps: FollowUp[];
  latestFollowUps: Map<Id, FollowUp>;
}

/** For everyone in scope, or for some students whom the caller has checked. */
export async function loadStanding(staff: Staff, studentIds?: Id[]): Promise<Standing> {
  const { stored, school, scope, results, snapshot } = staff;
  const [all, optedOutIds] = await Promise.all([
    listFollowUps(stored.key, studentIds),
    school.switches.optOutStopsFlags ? listOptedOutIds(stored.key) : [],
  ]);
  const unflagged = new Set(optedOutIds);
  const ids = studentIds ? new Set(studentIds) : scope.ids;
  const followUps = all.filter(({ studentId }) => ids.has(studentId));
  return {
    flaggedIds: snapshot.attention.order.filter((id) => ids.has(id) && !unflagged.has(id)),
    flagsOf: (id) => {
      const flags = unflagged.has(id) ? [] : (results.get(id)?.flags ?? []);
      return flags.map((flag) => ({ ...flag, label: FLAG_LABELS[flag.kind] }));
    },
    followUps,
    latestFollowUps: new Map(followUps.map((followUp) => [followUp.studentId, followUp])),
  };
}
