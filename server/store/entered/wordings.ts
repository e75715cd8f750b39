import type { Id } from '../../course/record.ts';
import { text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

/** A message with placeholders for what differs between students. */
export interface Wording {
  subject: string;
  body: string;
}

interface WordingId {
  courseKey: string;
  staffId: Id;
  situation: string;
}

const Wordings = courseCollection<WordingId & Wording>(
  'wordings',
  { staffId: text, situation: text, subject: text, body: text },
  [[{ courseKey: 1, staffId: 1, situation: 1 }, { unique: true }]],
);

export async function saveWording(id: WordingId, { subject, body }: Wording): Promise<void> {
  await Wordings.updateOne(id, { subject, body }, { upsert: true });
}

export async function deleteWording(id: WordingId): Promise<void> {
  await Wordings.deleteOne(id);
}

/** One staff member's own, by situation. */
export async function listWordings(
  writer: Omit<WordingId, 'situation'>,
): Promise<Map<string, Wording>> {
  const rows = await Wordings.find(writer).lean();
  return new Map(rows.map(({ situation, subject, body }) => [situation, { subject, body }]));
}
