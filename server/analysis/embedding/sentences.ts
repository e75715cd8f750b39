import { sum } from 'd3-array';
import { activitiesOf, isReceived } from '../../course/activities.ts';
import type { Course } from '../../course/course.ts';
import { everyStudentOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { weeksOf } from '../../course/weeks.ts';
import { groupOf } from './groupings.ts';
import type { Grouping } from './settings.ts';

/** Sentences whose words are students. */
export interface Corpus {
  /** Everyone who shares a sentence with a classmate. */
  ids: Id[];
  /** The sentences end to end, as indexes into `ids`. */
  tokens: Int32Array;
  /** Where in `tokens` each sentence ends. */
  ends: Int32Array;
}

/** One sentence per week and group: who acted, in order, with runs of one student collapsed. */
export function buildCorpus(course: Course, grouping: Grouping): Corpus {
  const students = everyStudentOf(course).map(({ id }) => id);
  const indexes = new Map(students.map((id, index) => [id, index]));
  const activities = activitiesOf(course);
  const sentences: number[][] = [];
  let next = 0;
  for (const week of weeksOf(course)) {
    const byGroup = new Map<string, number[]>();
    for (; next < activities.length && activities[next]!.at < week.to; next++) {
      const activity = activities[next]!;
      const student = indexes.get(activity.actorId);
      if (student === undefined || activity.at < week.from || isReceived(activity.action)) continue;
      const group = groupOf(activity, grouping);
      const sentence = byGroup.get(group);
      if (!sentence) byGroup.set(group, [student]);
      else if (sentence[sentence.length - 1] !== student) sentence.push(student);
    }
    for (const sentence of byGroup.values()) if (sentence.length > 1) sentences.push(sentence);
  }
  return pack(students, sentences);
}

function pack(students: Id[], sentences: number[][]): Corpus {
  const ids: Id[] = [];
  const tokenOf = new Int32Array(students.length).fill(-1);
  const tokens = new Int32Array(sum(sentences, (sentence) => sentence.length));
  let end = 0;
  const ends = Int32Array.from(sentences, (sentence) => {
    for (const student of sentence) {
      if (tokenOf[student] === -1) tokenOf[student] = ids.push(students[student]!) - 1;
      tokens[end++] = tokenOf[student]!;
    }
    return end;
  });
  return { ids, tokens, ends };
}
