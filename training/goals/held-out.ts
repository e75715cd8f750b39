import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';

export interface LabelledNote {
  text: string;
  hasGoal: boolean;
  /** A goal of a few words, with no subject. Only the test set tells. */
  isTerse?: boolean;
}

/** Two notes are near duplicates from these Jaccard indexes of their words, or of their runs of three letters. */
const ALIKE_FROM = [0.6, 0.5];

function readNotes(file: string): LabelledNote[] {
  const csv = readFileSync(join(import.meta.dirname, file), 'utf8');
  const options = { header: true, skipEmptyLines: true };
  return Papa.parse<{ text: string; has_goal: string; kind?: string }>(csv, options).data.map(
    ({ text, has_goal: label, kind }) => ({
      text,
      hasGoal: label === 'true',
      isTerse: label === 'true' && kind === 'terse',
    }),
  );
}

/** For choosing features and settings. */
export const DEVELOPMENT_NOTES = readNotes('development.csv');
/** For the published figure alone. A classifier that is changed in the light of these needs a new set. */
export const TEST_NOTES = readNotes('test.csv');

const HELD_OUT = [...DEVELOPMENT_NOTES, ...TEST_NOTES].map(({ text }) => piecesOf(text));

/** Whether a text is, or nearly is, a development or test note. */
export function isHeldOut(text: string): boolean {
  const pieces = piecesOf(text);
  return HELD_OUT.some((other) =>
    pieces.some((own, kind) => areAlike(own, other[kind]!, ALIKE_FROM[kind]!)),
  );
}

function piecesOf(text: string): Set<string>[] {
  const words = text
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}]+/gu) ?? [text];
  const line = ` ${words.join(' ')} `;
  const runs = Array.from({ length: line.length - 2 }, (_, at) => line.slice(at, at + 3));
  return [new Set(words), new Set(runs)];
}

function areAlike(a: Set<string>, b: Set<string>, index: number): boolean {
  const mostMissing = a.size - (index * (a.size + b.size)) / (1 + index) + 1e-9;
  if (a.size - b.size > mostMissing) return false;
  let missing = 0;
  for (const piece of a) if (!b.has(piece) && ++missing > mostMissing) return false;
  return missing <= mostMissing;
}
