import { mean, sort, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { CONCERN } from '../flags/forecasts.ts';
import type { Forecast, ForecastRule } from '../flags/forecasts.ts';
import { wholeList } from '../flags/list.ts';
import type { PastSample } from '../flags/past-samples.ts';
import { REACHABLE_DAYS } from '../flags/thresholds.ts';
import type { Snapshot } from '../score.ts';

/** What came of one week's short list, and of the simple rules' lists of recent posters. */
export interface ListWeek {
  listed: number;
  /** Those on it who then had no exchange. */
  right: number;
  /** The share of the places held by someone who was still posting, and then had no exchange. */
  timely: Record<ForecastRule, number>;
}

export type ListFigures = Record<
  'length' | 'right' | 'timely' | 'timelyFewestPosts' | 'timelyLongestSilence',
  number | null
>;

export function judgeList(
  { settings }: Course,
  snapshot: Snapshot,
  { cases }: PastSample,
  forecasts: Forecast[],
): ListWeek {
  const listedIds = new Set(wholeList(snapshot, settings).listedIds);
  const right = cases.filter(
    ({ student, outcome }) => outcome && listedIds.has(student.history.timeline.student.id),
  );
  const timelyBy = (rule: ForecastRule): number => {
    const first = sort(forecasts.filter(isStillPosting), (one) => -CONCERN[rule](one));
    return sum(first.slice(0, settings.listLength), ({ outcome }) => Number(outcome));
  };
  return {
    listed: listedIds.size,
    right: right.length,
    timely: {
      kith: right.filter(({ student }) => isStillPosting(student)).length / settings.listLength,
      count: timelyBy('count') / settings.listLength,
      silence: timelyBy('silence') / settings.listLength,
    },
  };
}

export function listFigures(weeks: ListWeek[]): ListFigures {
  const listed = sum(weeks, (week) => week.listed);
  const timelyBy = (rule: ForecastRule): number | null =>
    mean(weeks, ({ timely }) => timely[rule]) ?? null;
  return {
    length: mean(weeks, (week) => week.listed) ?? null,
    right: listed > 0 ? sum(weeks, ({ right }) => right) / listed : null,
    timely: timelyBy('kith'),
    timelyFewestPosts: timelyBy('count'),
    timelyLongestSilence: timelyBy('silence'),
  };
}

function isStillPosting({
  writings,
  silentDays,
}: Pick<Forecast, 'writings' | 'silentDays'>): boolean {
  return writings > 0 && silentDays < REACHABLE_DAYS;
}
