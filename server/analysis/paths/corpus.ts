import { group, sort } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { compareIds } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { weekIndexAt } from '../../course/weeks.ts';
import { classifyGoals } from '../goals/classes.ts';
import { CONNECTION_CLASSES } from '../goals/types.ts';
import { DOCUMENT_TYPES, documentsOf } from './documents.ts';
import type { Document } from './documents.ts';
import type { EncodedWeek } from './model.ts';
import {
  FEWEST_WRITERS,
  LARGEST_VOCABULARY,
  LEAST_SHARE_ON_TOPIC,
  MOST_WORDS_A_WEEK,
} from './thresholds.ts';

/** Stands for the whole of a document that has little of the course's vocabulary. It is word 0. */
export const OFF_TOPIC = '(off topic)';

export interface ActiveWeek extends EncodedWeek {
  /** Its place in `weeksOf`. */
  index: number;
  /** The discussion of each of its posts. */
  topicIds: Id[];
}

export interface WeeklyCorpus {
  vocabulary: string[];
  students: { id: Id; weeks: ActiveWeek[] }[];
}

export function corpusOf(course: Course): WeeklyCorpus {
  const byStudent = group(documentsOf(course), ({ authorId }) => authorId);
  const vocabulary = [OFF_TOPIC, ...sharedWords([...byStudent.values()])];
  const wordIds = new Map(vocabulary.map((word, id) => [word, id]));
  const goals = classifyGoals(course);
  const students = [...byStudent].map(([id, documents]) => {
    const byWeek = group(documents, ({ at }) => weekIndexAt(course, at));
    byWeek.delete(-1);
    const weeks = sort(byWeek, ([index]) => index).map(([index, written]) => ({
      index,
      topicIds: written.flatMap(({ topicId }) => topicId ?? []),
      connection: CONNECTION_CLASSES.indexOf(goals.get(id)!.weeks[index]!.connectionClass),
      types: DOCUMENT_TYPES.map(
        (type) => written.filter((document) => document.type === type).length,
      ),
      words: thin(written.flatMap(({ words }) => encode(words, wordIds))),
    }));
    return { id, weeks };
  });
  return {
    vocabulary,
    students: students
      .filter(({ weeks }) => weeks.length > 0)
      .sort((a, b) => compareIds(a.id, b.id)),
  };
}

function sharedWords(students: Document[][]): string[] {
  const writers = new Map<string, number>();
  for (const documents of students) {
    const used = new Set<string>();
    for (const { words } of documents) for (const word of words ?? []) used.add(word);
    for (const word of used) writers.set(word, (writers.get(word) ?? 0) + 1);
  }
  return [...writers]
    .filter(([, count]) => count >= FEWEST_WRITERS)
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || compareIds(a, b))
    .slice(0, LARGEST_VOCABULARY)
    .map(([word]) => word);
}

function encode(words: string[] | null, wordIds: Map<string, number>): number[] {
  if (words === null) return [];
  const known = words.map((word) => wordIds.get(word)).filter((id) => id !== undefined);
  return known.length > LEAST_SHARE_ON_TOPIC * words.length ? known : [0];
}

function thin(words: number[]): Int32Array {
  const kept = new Int32Array(Math.min(words.length, MOST_WORDS_A_WEEK));
  return kept.map((_, i) => words[Math.floor((i * words.length) / kept.length)]!);
}
