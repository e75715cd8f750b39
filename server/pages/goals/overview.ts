import { rollup } from 'd3-array';
import { summaryOf } from '../../actions/published/load.ts';
import { countFavouring } from '../../analysis/goals/favouring.ts';
import type { Favouring } from '../../analysis/goals/favouring.ts';
import { compareOutcomes } from '../../analysis/goals/outcomes.ts';
import type { TieOutcomes } from '../../analysis/goals/outcomes.ts';
import { TIE_OF, TIES } from '../../analysis/goals/ties.ts';
import type { TieClass } from '../../analysis/goals/ties.ts';
import { GOAL_CLASSES } from '../../analysis/goals/types.ts';
import type { StudentGoals } from '../../analysis/goals/types.ts';
import { memo } from '../../course/memo.ts';
import { forEachInTurns } from '../../system/turns.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Scope } from '../scope/scope.ts';
import { GOAL_CLASS_WORDS, TIE_WORDS } from './words.ts';

const NEARLY_EVERYONE = 0.85;
const COLOURS: Record<TieClass, string> = {
  setter: 'var(--series-1)',
  participant: 'var(--series-2)',
  bystander: 'var(--series-5)',
  nobody: 'var(--series-4)',
};

export interface Overview {
  students: number;
  setters: number;
  tiedToSetter: number;
  nearlyEveryone: boolean;
  charts: Chart[];
  favouring: Favouring;
  outcomes: TieOutcomes | null;
}

export const overviewFor = memo(async (scope: Scope): Promise<Overview> => {
  const { calendar } = scope.overall;
  const fields = ['weeks', 'given', 'weeklyPosts', 'laterActivity'] as const;
  const classmates = await loadManyDetails(scope.source, scope.unfiltered().ids, fields);
  const favouring = countFavouring(calendar, classmates);
  await forEachInTurns(scope.ids, favouring.add);
  const details = scope.students.flatMap(({ id }) => classmates.get(id) ?? []);
  const students = scope.students.map(({ id }) => summaryOf(scope.summaries, id));
  const weeks = weekLabelsOf(scope);
  const chartOf = <Key extends TieClass>(
    title: string,
    words: Record<Key, string>,
    keys: readonly Key[],
    keyOf: (week: StudentGoals['weeks'][number]) => Key,
  ): Chart => {
    const counts = weeks.map((_, week) =>
      rollup(
        details,
        (alike) => alike.length,
        (student) => student.weeks[week] && keyOf(student.weeks[week]),
      ),
    );
    const series = keys.map((key) => ({
      name: words[key],
      colour: COLOURS[key],
      values: counts.map((byKey) => byKey.get(key) ?? 0),
    }));
    return weeklyChart({ title, weeks, series, kind: 'bars', top: students.length });
  };
  const setters = students.filter(({ goalClass }) => goalClass === 'setter').length;
  return {
    students: students.length,
    setters,
    tiedToSetter: students.filter(({ connectionClass }) => TIE_OF[connectionClass] === 'setter')
      .length,
    nearlyEveryone: setters > 1 && setters >= NEARLY_EVERYONE * students.length,
    charts: [
      chartOf('Who has set a goal', GOAL_CLASS_WORDS, GOAL_CLASSES, (week) => week.goalClass),
      chartOf('Whom they talk with', TIE_WORDS, TIES, (week) => TIE_OF[week.connectionClass]),
    ],
    favouring: favouring.result(),
    outcomes: compareOutcomes(calendar, details),
  };
});
