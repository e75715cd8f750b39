import { sort, sum } from 'd3-array';
import type { ExchangeColumns, ParticipationDetail } from '../../analysis/participation.ts';
import { countByWeek } from '../../course/calendar.ts';
import { peopleById } from '../../course/people.ts';
import { SERIES_COLOURS } from '../charts/plot.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import type { Scope } from '../scope/scope.ts';

type BothDirections = Pick<ParticipationDetail, 'given' | 'received'>;

const FEWEST_WEEKS = 3;

/** Null for a student who has had no exchange, and before there are weeks to compare. */
export function exchangeChart(scope: Scope, { given, received }: BothDirections): Chart | null {
  const { calendar } = scope.overall;
  if (given.times.length + received.times.length === 0 || calendar.weeks.length < FEWEST_WEEKS)
    return null;
  return weeklyChart({
    title: 'Exchanges each week',
    weeks: weekLabelsOf(scope),
    series: [
      { name: 'Answers given', values: countByWeek(calendar, given.times) },
      {
        name: 'Answers received',
        values: countByWeek(calendar, received.times),
        colour: SERIES_COLOURS.at(-1),
      },
    ],
    kind: 'bars',
    width: 700,
    height: 170,
  });
}

export interface Partner {
  person: PersonView;
  /** False once they have left the course. */
  hasProfile: boolean;
  given: number;
  received: number;
}

/** The classmates whom the reader may see, most exchanges first. */
export function partnersOf(scope: Scope, { given, received }: BothDirections): Partner[] {
  const partners = [...new Set([...given.partnerIds, ...received.partnerIds])].flatMap((id) => {
    const partner = peopleById(scope.course).get(id ?? '');
    if (!partner || !scope.mayView(id)) return [];
    const countIn = ({ partnerIds }: ExchangeColumns): number =>
      sum(partnerIds, (one) => Number(one === id));
    return {
      person: personView(partner),
      hasProfile: scope.ids.has(partner.id),
      given: countIn(given),
      received: countIn(received),
    };
  });
  return sort(partners, (partner) => -partner.given - partner.received);
}
