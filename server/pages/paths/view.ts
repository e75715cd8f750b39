import { sort, sum } from 'd3-array';
import { TIE_OF } from '../../analysis/goals/ties.ts';
import { DOCUMENT_TYPES } from '../../analysis/paths/documents.ts';
import type { DocumentType } from '../../analysis/paths/documents.ts';
import type { LearnedPaths, State, Step } from '../../analysis/paths/learn.ts';
import type { CourseOutline } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { topicsById } from '../../course/threads.ts';
import { SERIES_COLOURS } from '../charts/plot.ts';
import type { Chart } from '../charts/plot.ts';
import type { Scope } from '../scope/scope.ts';
import { drawMoves } from './diagram.ts';
import type { Diagram } from './diagram.ts';

const SMALLEST_SHARE = 0.05;

const TYPE_WORDS: Record<DocumentType, string> = {
  opening: 'new posts',
  reply: 'replies to others',
  'follow-up': 'follow-ups in own thread',
  'goal-note': 'goal notes',
  submission: 'work handed in',
};

interface TypeShare {
  label: string;
  colour: string;
  from: number;
  percent: number;
}

interface StateView {
  name: string;
  words: string[];
  weeks: number;
  students: number;
  types: TypeShare[];
  mainTypes: TypeShare[];
  discussions: { title: string; url: string | null }[];
}

interface MovesView {
  title: string;
  moves: number;
  stays: number;
  students: number;
  diagram: Diagram;
  table: Chart['table'];
}

export interface PathsView {
  states: StateView[];
  groups: MovesView[];
}

/** The states are the whole course's. Every count is of the students in scope. */
export const pathsView = memo(({ states, students }: LearnedPaths) =>
  memo(({ course, ids }: Scope): PathsView => {
    const paths = students.filter(({ id }) => ids.has(id)).map(({ steps }) => steps);
    const isTied = ({ connectionClass }: Step): boolean => TIE_OF[connectionClass] === 'setter';
    return {
      states: states.map((state, index) => {
        const weeks = paths.map((steps) => sum(steps, (step) => Number(step.state === index)));
        return {
          ...describe(course, state),
          weeks: sum(weeks),
          students: weeks.filter(Boolean).length,
        };
      }),
      groups: [
        movesView('While talking with a goal setter', states, paths, isTied),
        movesView('While not talking with one', states, paths, (step) => !isTied(step)),
      ],
    };
  }),
);

function describe(
  course: CourseOutline,
  { name, words, documentTypes, discussionIds }: State,
): Omit<StateView, 'weeks' | 'students'> {
  const shares = DOCUMENT_TYPES.map((type) => documentTypes[type]);
  const types = DOCUMENT_TYPES.map((type, i) => ({
    label: TYPE_WORDS[type],
    colour: SERIES_COLOURS[i] ?? 'currentColor',
    from: 100 * sum(shares.slice(0, i)),
    percent: 100 * documentTypes[type],
  }));
  return {
    name,
    words,
    types,
    mainTypes: sort(
      types.filter(({ percent }) => percent >= 100 * SMALLEST_SHARE),
      ({ percent }) => -percent,
    ),
    discussions: discussionIds.flatMap((id) => topicsById(course).get(id) ?? []),
  };
}

/** A move belongs to the group of the week that it leaves. */
function movesView(
  title: string,
  states: State[],
  paths: Step[][],
  holds: (step: Step) => boolean,
): MovesView {
  const counts = states.map(() => states.map(() => 0));
  for (const steps of paths) {
    steps.forEach((from, index) => {
      const to = steps[index + 1];
      const row = counts[from.state];
      if (row && to && holds(from)) row[to.state] = (row[to.state] ?? 0) + 1;
    });
  }
  return {
    title,
    moves: sum(counts.flat()),
    stays: sum(counts, (row, state) => row[state]),
    students: paths.filter((steps) => steps.slice(0, -1).some(holds)).length,
    diagram: drawMoves(
      states.map(({ name }) => name.split(', ', 1).join()),
      counts,
    ),
    table: {
      columns: ['From', ...states.map((_, state) => `To ${state + 1}`), 'All'],
      rows: counts.map((row, state) => [
        `${state + 1}. ${states[state]?.name ?? ''}`,
        ...row,
        sum(row),
      ]),
    },
  };
}
