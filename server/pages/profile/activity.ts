import { groups, sort } from 'd3-array';
import { exchangesByStudent } from '../../course/exchanges.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';

import { SERIES_COLOURS } from '../charts/plot.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { countByWeek } from '../participation/activity.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';

import type { Scope } from '../scope/scope.ts';

function exchangesOfStudent({ course }: Scope, studentId: Id): Exchange[] {
  return exchangesByStudent(course).get(studentId) ?? [];
}

/** Null for a student who has had no exchange. */
export function exchangeChart(scope: Scope, studentId: Id): Chart | null {
  const { course } = scope;
  const exchanges = exchangesOfStudent(scope, studentId);
  if (exchanges.length === 0) return null;
  const weekly = (side: 'fromId' | 'toId'): number[] =>
    countByWeek(
      course,
      exchanges.filter((exchange) => exchange[side] === studentId),
    );
  return weeklyChart({
    title: 'Exchanges each week',
    weeks: weekLabelsOf(course),
    series: [
      { name: 'Answers given', values: weekly('fromId') },
      { name: 'Answers received', values: weekly('toId'), colour: SERIES_COLOURS.at(-1) },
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
export function partnersOf(scope: Scope, studentId: Id): Partner[] {
  const byPartner = groups(exchangesOfStudent(scope, studentId), ({ fromId, toId }) =>
    fromId === studentId ? toId : fromId,
  );
  return sort(byPartner, ([, exchanges]) => -exchanges.length).flatMap(([id, exchanges]) => {
    const partner = peopleById(scope.course).get(id ?? '');
    if (!partner || !scope.mayView(id)) return [];
    const given = exchanges.filter(({ toId }) => toId === id).length;
    const received = exchanges.length - given;
    return { person: personView(partner), hasProfile: scope.ids.has(partner.id), given, received };
  });
}
