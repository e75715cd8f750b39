import type { RaisedFlag } from '../../analysis/flags/types.ts';
import type { Snapshot } from '../../analysis/score.ts';
import { readFlagHistory, saveEpisodes } from '../../store/observed/flag-history.ts';

const keyOf = ({ studentId, kind }: RaisedFlag): string => `${kind} ${studentId}`;

/** Keeps the record of flags really raised. A repeated or overtaken snapshot changes nothing. */
export async function recordFlags(courseKey: string, snapshot: Snapshot): Promise<void> {
  const { asOf, students } = snapshot;
  const history = await readFlagHistory(courseKey);
  if (history.some(({ raisedAt, clearedAt }) => (clearedAt ?? raisedAt) > asOf)) return;

  const current = students.flatMap(({ id, flags }) =>
    flags.map(({ kind }) => ({ studentId: id, kind, raisedAt: asOf, clearedAt: null })),
  );
  const standing = history.filter(({ clearedAt }) => clearedAt === null);
  const currentKeys = new Set(current.map(keyOf));
  const standingKeys = new Set(standing.map(keyOf));
  await saveEpisodes(courseKey, [
    ...current.filter((flag) => !standingKeys.has(keyOf(flag))),
    ...standing
      .filter((flag) => !currentKeys.has(keyOf(flag)))
      .map((flag) => ({ ...flag, clearedAt: asOf })),
  ]);
}
