import { Router } from 'express';
import { judgeFlags } from '../../analysis/flags/outcomes.ts';
import { memo } from '../../course/memo.ts';
import { readFlagHistory } from '../../store/flag-history.ts';
import { listFollowUps } from '../../store/follow-ups.ts';
import { staffPage } from '../frame/frame.ts';
import type { Scope } from '../scope/scope.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { recordView } from './record.ts';
import type { RecordView } from './record.ts';
import { replayView } from './replay.ts';

/** More flags than this are judged once for each sync, and not at every visit. */
const JUDGED_AFRESH = 100;

const keptFor = memo((_scope: Scope): { record?: RecordView } => ({}));

async function recordFor({ stored, course, scope }: Staff): Promise<RecordView> {
  const kept = keptFor(scope);
  if (kept.record) return kept.record;
  const [history, followUps] = await Promise.all([
    readFlagHistory(stored.key),
    listFollowUps(stored.key),
  ]);
  const raised = history.filter(({ studentId }) => scope.ids.has(studentId));
  const contacts = followUps.filter(({ kind }) => kind === 'contacted');
  const record = recordView(judgeFlags(course, raised, contacts));
  if (history.length > JUDGED_AFRESH) kept.record = record;
  return record;
}

async function accuracyPage(staff: Staff): Promise<PageReply> {
  const { survey, scope, dates } = staff;
  return staffPage(staff, 'accuracy/index', {
    title: 'How well does this work here?',
    record: await recordFor(staff),
    // The replay counts the whole class, which a section-limited reader may not see.
    replay: scope.limited ? null : replayView(survey.backtest, dates),
    filtered: scope.filter !== null,
  });
}

export const accuracyRoutes = Router().get(
  '/accuracy',
  allow('staff'),
  serve(withClass(accuracyPage)),
);
