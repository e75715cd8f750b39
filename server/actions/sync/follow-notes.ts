import { isDeepStrictEqual } from 'node:util';
import { classifyGoals } from '../../analysis/goals/classes.ts';
import { suggestThreads } from '../../analysis/suggestions/suggest.ts';
import { courseAt } from '../../course/course.ts';
import type { CourseFacts } from '../../course/record.ts';
import { idOf, rowsFor } from '../../store/rebuildable/collection.ts';
import type { RowSet } from '../../store/rebuildable/collection.ts';
import { readModels } from '../../store/rebuildable/models.ts';
import {
  Details,
  QuotedEntries,
  readCardsToKeep,
  SuggestionLists,
  Summaries,
} from '../../store/rebuildable/results.ts';
import { OpenThreadLists, Standings } from '../../store/rebuildable/standings.ts';
import { readWhole } from '../published/generation.ts';
import { assembleRecord } from './assemble-record.ts';
import { quotedTopics } from './quoted-topics.ts';
import type { CourseJob } from './sync-course.ts';

/**
 * The published rows that new notes and dismissals change, where the facts are those last scored:
 * goal classes and cards. Null if the results cannot be read.
 */
export function followNotes(
  { school, held }: CourseJob,
  facts: CourseFacts,
): Promise<RowSet[] | null> {
  return readWhole(held, async (reader, asOf) => {
    const models = await readModels(reader);
    if (!models || asOf === null) return null;
    const [record, summaries, earlier, cards, standings, open] = await Promise.all([
      assembleRecord(school, held, facts, asOf),
      reader.rows(Summaries),
      reader.fields(Details, null, ['weeks', 'notes']),
      readCardsToKeep(reader),
      reader.fields(Standings, null, ['answers']),
      reader.all(OpenThreadLists),
    ]);
    const course = courseAt(record, asOf);
    const goals = classifyGoals(
      course,
      [...earlier.values()].flatMap(({ notes }) => notes),
    );
    const known = { embedding: models.embedding, goals, attention: { students: summaries } };
    const lists = suggestThreads(course, models.ranking, known, cards);

    // A note also changes the connection class of those who have answered its writer.
    const changedIds = [...summaries].flatMap(([id, { goalClass, connectionClass }]) =>
      isDeepStrictEqual(goals.get(id), { goalClass, connectionClass, ...earlier.get(id) })
        ? []
        : id,
    );
    const details = await reader.rows(Details, changedIds);
    const changed = [...summaries].flatMap(([id, summary]) => {
      const detail = details.get(id);
      return detail ? { ...summary, ...detail, ...goals.get(id) } : [];
    });
    const topics = quotedTopics(course, lists.values(), [...standings.values()], open);
    return [
      rowsFor(Summaries, changed, idOf),
      rowsFor(Details, changed, idOf),
      rowsFor(
        SuggestionLists,
        Array.from(lists, ([id, list]) => ({ id, ...list })),
        idOf,
      ),
      rowsFor(QuotedEntries, [{ topics }]),
    ];
  });
}
