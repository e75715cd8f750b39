import { judgeFlags } from '../../analysis/flags/outcomes.ts';
import { readFlagHistory } from '../../store/flag-history.ts';
import { listFollowUps } from '../../store/follow-ups.ts';
import { page } from '../route.ts';
import type { Reply, Route } from '../route.ts';
import { staffPage } from '../staff/page.ts';
import type { Staff } from '../staff/page.ts';
import { recordView } from './record.ts';
import { replayView } from './replay.ts';

async function accuracyPage({ stored, course, survey, scope, dates }: Staff): Promise<Reply> {
  const [history, followUps] = await Promise.all([
    readFlagHistory(stored.key),
    listFollowUps(stored.key),
  ]);
  const records = judgeFlags(
    course,
    history.filter(({ studentId }) => scope.ids.has(studentId)),
    followUps.filter(({ kind }) => kind === 'contacted'),
  );
  return page('accuracy/index', {
    title: 'How well does this work here?',
    record: recordView(records),
    // The replay counts the whole class, which a section-limited reader may not see.
    replay: scope.limited ? null : replayView(survey.backtest, dates),
    limited: scope.limited,
    filtered: scope.filter !== null,
  });
}

export const accuracyRoutes: Route[] = [
  { method: 'get', path: '/accuracy', audience: 'staff', handle: staffPage(accuracyPage) },
];
