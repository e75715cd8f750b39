import type { OpenThreads, Standing } from '../../analysis/standings.ts';
import { listOf, number, numbers, optional, record, text, texts } from '../fields.ts';
import { idOf, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';

export const Standings = rebuildable<Standing>('standings', {
  id: text,
  written: listOf(
    record({
      topicId: text,
      threadIds: texts,
      parentIds: texts,
      firstPostAt: optional(number),
      replyTimes: numbers,
    }),
  ),
  answers: listOf(record({ id: text, threadId: text })),
  onlyPartnerId: optional(text),
});

export const OpenThreadLists = rebuildable<OpenThreads>('openThreads', {
  id: text,
  threadIds: texts,
});

export function standingRows(standings: Standing[], open: OpenThreads[]): RowSet[] {
  return [rowsFor(Standings, standings, idOf), rowsFor(OpenThreadLists, open, idOf)];
}
