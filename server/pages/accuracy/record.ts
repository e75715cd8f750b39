import { greatest, sum } from 'd3-array';
import type { KindRecord, OutcomeCount } from '../../analysis/flags/outcomes.ts';
import type { FlagKind } from '../../analysis/flags/types.ts';
import { counted } from '../../course/counted.ts';
import { FLAG_LABELS } from '../format/labels.ts';

const WORDS: Record<FlagKind, { flagged: string; wentOn: string }> = {
  'never-posted': { flagged: 'for never posting', wentOn: 'posted nothing' },
  'not-started': { flagged: 'as not started', wentOn: 'posted nothing' },
  slipping: { flagged: 'as slipping', wentOn: 'wrote nothing that led to an exchange' },
  fading: { flagged: 'as fading', wentOn: 'posted nothing' },
  unanswered: { flagged: 'as unanswered', wentOn: 'had no reply from a classmate' },
  'answers-nobody': { flagged: 'for answering nobody', wentOn: 'answered nobody' },
  'one-tie': { flagged: 'for relying on one classmate', wentOn: 'answered nobody else' },
};

/** One row of `accuracy/bars`. */
export interface Bar {
  label: string;
  figure: string;
  /** From 0 to 1. */
  share: number;
  muted: boolean;
}

export interface RecordView {
  headline: string;
  kinds: { label: string; outcome: string; bars: Bar[]; waiting: string | null }[];
}

export function recordView(records: KindRecord[]): RecordView {
  return {
    headline: headlineOf(records),
    kinds: records
      .filter(
        ({ leftAlone, contacted, waiting }) =>
          leftAlone.students + contacted.students + waiting > 0,
      )
      .map(({ kind, leftAlone, contacted, waiting }) => ({
        label: FLAG_LABELS[kind],
        outcome: `How many then ${WORDS[kind].wentOn} for two weeks`,
        bars: [
          ...barFor('Not contacted', leftAlone, false),
          ...barFor('Contacted', contacted, true),
        ],
        waiting: waiting > 0 ? `Too soon to tell for ${counted(waiting, 'student')}.` : null,
      })),
  };
}

function barFor(label: string, { students, wentOn }: OutcomeCount, muted: boolean): Bar[] {
  if (students === 0) return [];
  return [{ label, figure: `${wentOn} of ${students}`, share: wentOn / students, muted }];
}

/** Speaks of the kind with the most evidence, and of contacted students only if there are no others. */
function headlineOf(records: KindRecord[]): string {
  for (const who of ['leftAlone', 'contacted'] as const) {
    const record = greatest(records, (one) => one[who].students);
    if (!record?.[who].students) continue;
    const { students, wentOn } = record[who];
    const words = WORDS[record.kind];
    const apart = who === 'contacted' ? ' and contacted' : ' and not contacted';
    const flagged = words.flagged + (record.contacted.students > 0 ? apart : '');
    return `Of the ${counted(students, 'student')} flagged ${flagged}, ${wentOn > 1 && wentOn === students ? 'all' : wentOn || 'none'} then ${words.wentOn} for two weeks.`;
  }
  const waiting = sum(records, (record) => record.waiting);
  return waiting > 0
    ? `It is too soon to say: Kith has raised ${counted(waiting, 'flag')} here, and checks each one two weeks later.`
    : 'Kith has no flags to check here yet. It checks each one two weeks after raising it.';
}
