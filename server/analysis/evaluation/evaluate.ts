// How right Kith would have been on a past course. `docs/command-line.md` defines each figure.
import { mean, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { indexById, studentsOf } from '../../course/people.ts';
import { forecastsIn } from '../flags/backtest.ts';
import { sampleAt } from '../flags/past-samples.ts';
import { FLAG_KINDS } from '../flags/types.ts';
import type { Weights } from '../weights.ts';
import { cardFigures, judgeCards } from './card-figures.ts';
import type { CardFigures } from './card-figures.ts';
import { flagFigures } from './flag-figures.ts';
import type { FlagFigures } from './flag-figures.ts';
import { judgeList, listFigures } from './list-figures.ts';
import type { ListFigures } from './list-figures.ts';
import { replayWeek, weekEndsOf } from './replay.ts';
import { riskFigures } from './risk-figures.ts';
import type { RiskFigures } from './risk-figures.ts';

/** Scripts rely on these names. A figure is null where there was nothing to judge it by. */
export interface Evaluation {
  shortList: ListFigures;
  flags: FlagFigures[];
  risk: RiskFigures;
  cards: CardFigures;
}

export interface CourseEvaluation extends Evaluation {
  name: string;
  students: number;
  /** How many week ends were replayed. */
  weeks: number;
}

/** Each week is analysed from what came before it, and only its counts are kept. */
export function evaluate(course: Course, weights: Weights, mostWeeks: number): CourseEvaluation {
  const weeks = weekEndsOf(course, mostWeeks).map((at) => {
    const replayed = replayWeek(course, at, weights);
    const { students } = replayed.snapshot;
    const sample = sampleAt(course, at);
    const forecasts = forecastsIn(sample, (id) => indexById(students).get(id)!.risk);
    return {
      at,
      forecasts,
      raised: students.flatMap(({ id, flags }) =>
        flags.map(({ kind }) => ({ studentId: id, kind, raisedAt: at })),
      ),
      list: judgeList(course, replayed.snapshot, sample, forecasts),
      cards: judgeCards(course, replayed),
    };
  });
  return {
    name: course.name,
    students: studentsOf(course).length,
    weeks: weeks.length,
    shortList: listFigures(weeks.map(({ list }) => list)),
    flags: flagFigures(
      course,
      weeks.flatMap(({ raised }) => raised),
      weeks.flatMap(({ at, forecasts }) => forecasts.map(({ studentId }) => ({ studentId, at }))),
    ),
    risk: riskFigures(weeks),
    cards: cardFigures(weeks.flatMap(({ cards }) => cards)),
  };
}

/** Each course counts once, except that flags are pooled, since one course raises few of a kind. */
export function acrossCourses(courses: Evaluation[]): Evaluation {
  return {
    shortList: meansOf(courses.map(({ shortList }) => shortList)),
    flags: FLAG_KINDS.map((kind) => {
      const rows = courses.flatMap(({ flags }) => flags.filter((row) => row.kind === kind));
      const students = sum(rows, (row) => row.students);
      const expected = sum(rows, (row) => row.students * (row.anyone ?? 0));
      const anyone = students > 0 ? expected / students : null;
      return { kind, students, right: sum(rows, ({ right }) => right), anyone };
    }),
    risk: meansOf(courses.map(({ risk }) => risk)),
    cards: meansOf(courses.map(({ cards }) => cards)),
  };
}

function meansOf<Figures extends Record<string, number | null>>(rows: Figures[]): Figures {
  const names = Object.keys(rows[0]!);
  const means = names.map((name) => [name, mean(rows, (row) => row[name]) ?? null]);
  return Object.fromEntries(means) as Figures;
}
