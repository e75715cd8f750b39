// The nightly views of the whole term, as documents.
import type { LearnedPaths, Paths } from '../../analysis/paths/learn.ts';
import type { Survey } from '../../analysis/survey.ts';
import { chunksOf } from '../../course/chunks.ts';
import { listOf, mapOf, number, numbers, record, text, texts } from '../fields.ts';
import { keyInOrder, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import type { GenerationReader } from './reader.ts';

const STUDENTS_PER_ROW = 500;

const Backtests = rebuildable<Survey['backtest']>('backtests', {
  weeks: listOf(
    record({ at: number, students: number, isolated: number, rightPairs: mapOf(number) }),
  ),
  bands: listOf(
    record({ from: number, to: number, cases: number, meanRisk: number, isolated: number }),
  ),
});

const places = listOf(record({ id: text, x: number, y: number }));

const Layouts = rebuildable<Survey['layout']>('layouts', { network: places, similarity: places });

const WorkingTimes = rebuildable<{ students: Survey['workingTimes'] }>('workingTimes', {
  students: listOf(record({ id: text, times: texts })),
});

const PathShortfalls = rebuildable<Exclude<Paths, LearnedPaths>>('pathShortfalls', {
  status: text,
  weeks: number,
  words: number,
});

const PathStates = rebuildable<Omit<LearnedPaths, 'students'>>('pathStates', {
  status: text,
  states: listOf(
    record({
      name: text,
      words: texts,
      discussionIds: texts,
      weeks: number,
      topics: numbers,
      documentTypes: mapOf(number),
      start: number,
      next: mapOf(numbers),
    }),
  ),
  topics: listOf(record({ words: texts })),
});

const PathSteps = rebuildable<Pick<LearnedPaths, 'students'>>('pathSteps', {
  students: listOf(
    record({
      id: text,
      steps: listOf(record({ week: number, state: number, connectionClass: text })),
    }),
  ),
});

export function surveyRows({ backtest, layout, paths, workingTimes }: Survey): RowSet[] {
  const isLearned = paths.status === 'learned';
  const steps = chunksOf(isLearned ? paths.students : [], STUDENTS_PER_ROW);
  return [
    rowsFor(Backtests, [backtest]),
    rowsFor(Layouts, [layout]),
    rowsFor(WorkingTimes, [{ students: workingTimes }]),
    rowsFor(PathShortfalls, isLearned ? [] : [paths]),
    rowsFor(PathStates, isLearned ? [paths] : []),
    rowsFor(
      PathSteps,
      steps.map((students) => ({ students })),
      keyInOrder,
    ),
  ];
}

export const SURVEY_READERS: {
  [Name in keyof Survey]: (reader: GenerationReader) => Promise<Survey[Name] | null>;
} = {
  backtest: (reader) => reader.only(Backtests),
  layout: (reader) => reader.only(Layouts),
  workingTimes: async (reader) => (await reader.only(WorkingTimes))?.students ?? null,
  async paths(reader) {
    const states = await reader.only(PathStates);
    if (!states) return reader.only(PathShortfalls);
    const steps = await reader.all(PathSteps);
    return { ...states, students: steps.flatMap(({ students }) => students) };
  },
};
