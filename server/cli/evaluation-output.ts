import type { CourseEvaluation, Evaluation } from '../analysis/evaluation/evaluate.ts';
import { FLAG_LABELS } from '../pages/format/labels.ts';
import { printTable } from './output.ts';

/** A heading, the figure, and its decimals. */
type FigureColumn = [string, (evaluation: Evaluation) => number | null, number];

const SHORT_LIST: FigureColumn[] = [
  ['Length', ({ shortList }) => shortList.length, 1],
  ['Right', ({ shortList }) => shortList.right, 2],
  ['Timely', ({ shortList }) => shortList.timely, 2],
  ['Fewest posts', ({ shortList }) => shortList.timelyFewestPosts, 2],
  ['Longest silence', ({ shortList }) => shortList.timelyLongestSilence, 2],
];

const RISK: FigureColumn[] = [
  ['Cases', ({ risk }) => risk.cases, 0],
  ['Isolated', ({ risk }) => risk.isolated, 2],
  ['AUC', ({ risk }) => risk.auc, 3],
  ['Fewest posts', ({ risk }) => risk.aucFewestPosts, 3],
  ['Longest silence', ({ risk }) => risk.aucLongestSilence, 3],
  ['Brier', ({ risk }) => risk.brier, 3],
  ['Base', ({ risk }) => risk.brierBase, 3],
];

const CARDS: FigureColumn[] = [
  ['Cases', ({ cards }) => cards.cases, 0],
  ['Cards shown', ({ cards }) => cards.map, 3],
  ['Most relevant', ({ cards }) => cards.mapRelevant, 3],
  ['Latest', ({ cards }) => cards.mapLatest, 3],
  ['Busiest', ({ cards }) => cards.mapBusiest, 3],
];

export function printEvaluation(courses: CourseEvaluation[], overall: Evaluation): void {
  const rows = courses.length > 1 ? [...courses, { ...overall, name: 'Mean' }] : courses;
  const printFigures = (title: string, columns: FigureColumn[]): void => {
    printTable(
      [title, ...columns.map(([heading]) => heading)],
      rows.map((row) => [
        row.name,
        ...columns.map(([, figureOf, decimals]) => figureOf(row)?.toFixed(decimals) ?? null),
      ]),
    );
  };

  printTable(
    ['Course', 'Students', 'Weeks replayed'],
    courses.map(({ name, students, weeks }) => [name, students, weeks]),
  );
  console.log();
  printFigures('Short list', SHORT_LIST);
  console.log(`
Right: the share of those listed who then had no exchange with a classmate for two weeks.
Timely: the share of the 10 places held by such a student who was still posting. The two simple
rules are scored in that way, and always fill their lists.
`);
  printTable(
    ['Flag', 'Students', 'Right', 'Anyone'],
    overall.flags.map(({ kind, students, right, anyone }) =>
      students === 0
        ? [FLAG_LABELS[kind], 0, null, null]
        : [FLAG_LABELS[kind], students, (right / students).toFixed(2), anyone?.toFixed(2) ?? null],
    ),
  );
  console.log(`
Right: what the flag warned of went on for two weeks. Anyone: the same for every recent poster.
`);
  printFigures('Risk', RISK);
  console.log(`
AUC: how often a student who then had no exchange was ranked above one who had (0.5 is chance).
Brier: the squared error of risk (lower is better). Base: that of knowing each week's true rate.
`);
  printFigures('Cards', CARDS);
  console.log(`
Mean average precision of five threads, against those that the student joined in the next week.
A dash means too few cases to judge.`);
}
