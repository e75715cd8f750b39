import { loadSurvey } from '../../actions/published/load.ts';
import { judgeFlags, OUTCOME_FIELDS } from '../../analysis/flags/outcomes.ts';
import { readFlagHistory } from '../../store/observed/flag-history.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Staff } from '../scope/staff.ts';
import type { AccuracyLocals } from './locals.ts';
import { recordView } from './record.ts';
import type { RecordView } from './record.ts';
import { replayView } from './replay.ts';

async function recordFor({ stored, course, overall, scope }: Staff): Promise<RecordView> {
  const [history, followUps] = await Promise.all([
    readFlagHistory(stored.key),
    listFollowUps(stored.key),
  ]);
  const raised = history.filter(({ studentId }) => scope.ids.has(studentId));
  const contacts = followUps.filter(({ kind }) => kind === 'contacted');
  const students = await loadManyDetails(
    stored,
    raised.map(({ studentId }) => studentId),
    OUTCOME_FIELDS,
  );
  const known = { calendar: overall.calendar, asOf: course.asOf, students };
  return recordView(judgeFlags(known, raised, contacts));
}

export async function accuracyView(staff: Staff): Promise<AccuracyLocals> {
  const { stored, scope, dates } = staff;
  // The replay counts the whole class, which a section-limited reader may not see.
  const backtest = scope.limited ? null : await loadSurvey(stored, 'backtest');
  return {
    record: await recordFor(staff),
    replay: backtest && replayView(backtest, dates),
    filtered: scope.filter !== null,
  };
}
