import { gotWhatWasMissing, horizonAfter } from '../../analysis/flags/outcomes.ts';
import type { OutcomeEvidence } from '../../analysis/flags/outcomes.ts';
import type { FlagKind } from '../../analysis/flags/types.ts';
import type { FlaggedStudent } from '../../analysis/workload.ts';
import type { ClassCalendar } from '../../course/calendar.ts';
import type { Id } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { FollowUp } from '../../store/entered/follow-ups.ts';
import type { PublishedClass } from '../published/load.ts';

const SHORTEST_DISMISSAL = 4 * WEEK;

export type ContactOutcome = 'reconnected' | 'waiting' | 'not-reconnected';

/** Whether they got all that they were flagged for within 14 days of class, as of the last sync. */
export function outcomeOf(
  { course, overall }: PublishedClass,
  { at, flagKinds }: Pick<FollowUp, 'at' | 'flagKinds'>,
  evidence: OutcomeEvidence,
): ContactOutcome {
  const span = { from: at, to: horizonAfter(overall.calendar, at) };
  // With no flag nothing was missing, so any writing of their own will do, as for one who faded.
  const kinds: FlagKind[] = flagKinds.length > 0 ? flagKinds : ['fading'];
  if (kinds.every((kind) => gotWhatWasMissing(kind, evidence, span))) return 'reconnected';
  return course.asOf < span.to ? 'waiting' : 'not-reconnected';
}

/** As much of the results as decides how long a follow-up lasts. */
interface FlagResults {
  overall: { calendar: ClassCalendar };
  summaries: ReadonlyMap<Id, FlaggedStudent>;
}

/** Those of `ids` whom no follow-up keeps off the short list. `followUps` are oldest first. */
export function notSetAside(
  results: FlagResults,
  ids: Id[],
  followUps: FollowUp[],
  now: Time,
): Id[] {
  const latest = latestByStudent(followUps);
  return ids.filter((id) => {
    const followUp = latest.get(id);
    return !followUp || !setsAside(results, followUp, now);
  });
}

/** Whether a follow-up still keeps its student off the short list. */
export function setsAside(
  { overall, summaries }: FlagResults,
  { kind, at, until, flagKinds, studentId }: FollowUp,
  now: Time,
): boolean {
  if (kind === 'contacted') return now < horizonAfter(overall.calendar, at);
  if (kind === 'snoozed') return now < (until ?? at);
  // A dismissal is about the facts of its day. It ends with a new kind of flag, or new facts.
  const { participation, flags = [] } = summaries.get(studentId) ?? {};
  const outdated = (participation?.lastExchangeAt ?? at) > at && now > at + SHORTEST_DISMISSAL;
  return !outdated && flags.every((flag) => flagKinds.includes(flag.kind));
}

/** Only a student's latest follow-up counts, notes aside. `followUps` are oldest first. */
export function latestByStudent<One extends FollowUp>(followUps: One[]): Map<Id, One> {
  return new Map(
    followUps
      .filter(({ kind }) => kind !== 'noted')
      .map((followUp) => [followUp.studentId, followUp]),
  );
}
