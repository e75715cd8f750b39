import { loadUnflaggedIds } from '../../actions/follow-ups/flagged.ts';
import { latestByStudent, outcomeOf } from '../../actions/follow-ups/rules.ts';
import type { ContactOutcome } from '../../actions/follow-ups/rules.ts';
import { summaryOf } from '../../actions/published/load.ts';
import { OUTCOME_FIELDS } from '../../analysis/flags/outcomes.ts';
import type { Flag } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import type { FollowUp } from '../../store/entered/follow-ups.ts';
import { findMessageKeys } from '../../store/entered/messages.ts';
import { FLAG_LABELS, flagTone } from '../format/labels.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Staff } from '../scope/staff.ts';

export type LabelledFlag = Flag & { label: string; tone: string };

/** The published flags, less those that an opt-out has stopped since. */
export interface Flags {
  /** The flagged students in scope, those who can still be reached first. */
  flaggedIds: Id[];
  flagsOf: (studentId: Id) => LabelledFlag[];
  /** Null for a student who is not to be pointed out. */
  riskOf: (studentId: Id) => number | null;
}

export interface JudgedFollowUp extends FollowUp {
  /** Null unless it was a contact. */
  outcome: ContactOutcome | null;
  /** It records a message, which cannot be taken back. */
  isMessage: boolean;
}

/** The flags, and what staff have done about them. */
export interface FollowUpState extends Flags {
  /** Oldest first. */
  followUps: JudgedFollowUp[];
  latestFollowUps: Map<Id, JudgedFollowUp>;
}

export async function loadFlags(staff: Staff): Promise<Flags> {
  const { stored, school, scope, summaries } = staff;
  const unflaggedIds = await loadUnflaggedIds(school, stored);
  const order = staff.overall.order.filter((id) => !unflaggedIds.has(id));
  const flagged = new Set(order);
  return {
    flaggedIds: order.filter((id) => scope.ids.has(id)),
    riskOf: (id) => (unflaggedIds.has(id) ? null : summaryOf(summaries, id).risk),
    flagsOf: (id) => {
      const flags = flagged.has(id) ? summaryOf(summaries, id).flags : [];
      return flags.map((flag) => ({
        ...flag,
        label: FLAG_LABELS[flag.kind],
        tone: flagTone(flag.kind),
      }));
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
  const contacts = inScope.filter(({ kind }) => kind === 'contacted');
  const [details, messageKeys] = await Promise.all([
    loadManyDetails(
      staff.stored,
      contacts.map(({ studentId }) => studentId),
      OUTCOME_FIELDS,
    ),
    findMessageKeys(
      staff.stored.key,
      contacts.map(({ key }) => key),
    ),
  ]);
  const outcomes = new Map<Id, ContactOutcome>();
  const followUps = inScope.map((followUp) => {
    const { kind, key, studentId, flagKinds } = followUp;
    const evidence = kind === 'contacted' && details.get(studentId);
    if (!evidence) return { ...followUp, outcome: null, isMessage: messageKeys.has(key) };
    // A word to someone who is back, and no longer flagged, starts no new wait.
    const stands = flagKinds.length === 0 && outcomes.get(studentId) === 'reconnected';
    const outcome = stands ? 'reconnected' : outcomeOf(staff, followUp, evidence);
    outcomes.set(studentId, outcome);
    return { ...followUp, outcome, isMessage: messageKeys.has(key) };
  });
  return { ...flags, followUps, latestFollowUps: latestByStudent(followUps) };
}
