// What the analysis found, as documents. They hold ids and figures, and nobody's text.
import type { ExchangeColumns } from '../../analysis/participation.ts';
import type { ClassResult, Snapshot, StudentDetail, StudentSummary } from '../../analysis/score.ts';
import { FEWEST_STUDENTS_KEEPING } from '../../analysis/suggestions/thresholds.ts';
import type { StudentSuggestions } from '../../analysis/suggestions/types.ts';
import type { ClassCalendar } from '../../course/calendar.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { settingsField } from '../courses.ts';
import { boolean, listOf, number, numbers, optional, record, text, texts } from '../fields.ts';
import type { Field } from '../fields.ts';
import { idOf, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import type { GenerationReader } from './reader.ts';

export interface OverallRow {
  attention: ClassResult;
  /** Those that the results were made under. */
  settings: CourseSettings;
}

export const calendarField: Field<ClassCalendar> = record({
  startAt: number,
  endAt: optional(number),
  weeks: listOf(record({ from: number, to: number, finished: boolean, isBreak: boolean })),
  breaks: listOf(record({ from: number, to: number })),
});

export const Overall = rebuildable<OverallRow>('overall', {
  attention: record({
    order: texts,
    silentGroups: listOf(record({ groupId: text, reason: text })),
    quiet: optional(text),
    calendar: calendarField,
    waitingThreads: listOf(record({ id: text, topicId: text, authorId: text })),
    hasSubmissions: boolean,
  }),
  settings: settingsField,
});

export interface QuotedTopic {
  id: Id;
  entryIds: Id[];
}

/** What the class's cards quote, so that Canvas can be asked about it in few requests. */
export const QuotedEntries = rebuildable<{ topics: QuotedTopic[] }>('quotedEntries', {
  topics: listOf(record({ id: text, entryIds: texts })),
});

export const Summaries = rebuildable<StudentSummary>('summaries', {
  id: text,
  risk: number,
  flags: listOf(record({ kind: text, reason: text })),
  longGone: boolean,
  goalClass: text,
  connectionClass: text,
  sociality: record({
    medianAssetPopularity: optional(number),
    totalAssetPopularity: optional(number),
    assetsAuthored: number,
    peerAssetsVisited: optional(number),
  }),
  points: number,
  wellConnected: boolean,
  participation: record({
    posts: number,
    given: number,
    received: number,
    lastExchangeAt: optional(number),
    weekly: numbers,
  }),
});

const exchangeColumns = record<ExchangeColumns>({
  times: numbers,
  partnerIds: listOf(optional(text)),
  kinds: texts,
});

export const Details = rebuildable<StudentDetail>('details', {
  id: text,
  embedding: optional(numbers),
  given: exchangeColumns,
  received: exchangeColumns,
  latestExchanges: listOf(
    record({
      kind: text,
      at: number,
      fromId: optional(text),
      toId: optional(text),
      postId: optional(text),
      threadId: optional(text),
    }),
  ),
  writingTimes: numbers,
  answerTimes: numbers,
  weeklyPosts: numbers,
  laterActivity: record({ weeksStayed: number, submissions: number, revisits: number }),
  joins: record({ cardIds: texts, times: numbers, firstAnswerIds: texts }),
  canvasNotes: listOf(record({ id: text, createdAt: number })),
  weeks: listOf(record({ goalClass: text, connectionClass: text })),
  notes: listOf(
    record({
      noteId: text,
      checksum: text,
      hasGoal: boolean,
      probability: number,
      needsReview: boolean,
      foreign: boolean,
      sentence: optional(numbers),
    }),
  ),
});

export const SuggestionLists = rebuildable<StudentSuggestions>('suggestions', {
  relevant: texts,
  suggested: listOf(
    record({
      target: record({ kind: text, id: text }),
      affinity: optional(text),
      subject: optional(record({ start: number, end: number, within: number })),
      unmet: optional(boolean),
      tie: optional(record({ direction: text, topicId: text })),
      dueAt: optional(number),
    }),
  ),
  basis: optional(number),
});

/** Nothing in a small class, which is always ranked whole. */
export async function readCardsToKeep(
  reader: GenerationReader,
): Promise<Map<Id, StudentSuggestions> | undefined> {
  const isLarge = reader.keys(SuggestionLists).length >= FEWEST_STUDENTS_KEEPING;
  return isLarge ? reader.rows(SuggestionLists) : undefined;
}

export function resultRows(
  { students, attention }: Snapshot,
  settings: CourseSettings,
  quoted: QuotedTopic[],
): RowSet[] {
  return [
    rowsFor(Overall, [{ attention, settings }]),
    rowsFor(QuotedEntries, [{ topics: quoted }]),
    rowsFor(Summaries, students.map(withRiskAsShown), idOf),
    rowsFor(Details, students, idOf),
    rowsFor(SuggestionLists, students, idOf),
  ];
}

/** Every post moves everyone's risk a little. Pages show whole percents, so no more is written. */
function withRiskAsShown(student: StudentSummary): StudentSummary {
  return { ...student, risk: Math.round(100 * student.risk) / 100 };
}
