import { measureFavouring } from '../../analysis/goals/favouring.ts';
import type { Favouring } from '../../analysis/goals/favouring.ts';
import { compareOutcomes } from '../../analysis/goals/outcomes.ts';
import type { Outcomes } from '../../analysis/goals/outcomes.ts';
import { TIE_OF, TIES } from '../../analysis/goals/ties.ts';
import type { Tie } from '../../analysis/goals/ties.ts';
import { GOAL_CLASSES } from '../../analysis/goals/types.ts';
import type { StudentGoals } from '../../analysis/goals/types.ts';
import { memo } from '../../course/memo.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';
import { GOAL_CLASS_WORDS, TIE_WORDS } from './words.ts';

const NEARLY_EVERYONE = 0.85;
const COLOURS: Record<Tie, string> = {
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
  outcomes: Outcomes | null;
}

export const overviewFor = memo((results: Staff['results']) =>
  memo((scope: Scope) => summarise(scope, results)),
);

function summarise(scope: Scope, results: Staff['results']): Overview {
  const { course } = scope;
  const goalsIn = ({ ids }: Scope): Map<string, StudentGoals> =>
    new Map([...results].filter(([id]) => ids.has(id)));
  const goals = goalsIn(scope);
  const students = [...goals.values()];
  const weeks = weekLabelsOf(course);
  const chartOf = <Key extends Tie>(
    title: string,
    words: Record<Key, string>,
    keys: readonly Key[],
    keyOf: (week: StudentGoals['weeks'][number]) => Key,
  ): Chart => {
    const keysByWeek = weeks.map((_, week) =>
      students.flatMap((student) => student.weeks.slice(week, week + 1).map(keyOf)),
    );
    const series = keys.map((key) => ({
      name: words[key],
      colour: COLOURS[key],
      values: keysByWeek.map((all) => all.filter((one) => one === key).length),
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
    favouring: measureFavouring(course, goalsIn(scope.unfiltered()), scope.ids),
    outcomes: compareOutcomes(course, goals),
  };
}
