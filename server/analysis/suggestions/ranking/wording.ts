import { group } from 'd3-array';
import type { Course } from '../../../course/course.ts';
import { memo } from '../../../course/memo.ts';
import type { Id, Post } from '../../../course/record.ts';
import { notesOf } from '../../goals/notes.ts';
import type { NoteVerdict } from '../../goals/types.ts';
import { contentWords, postWords } from '../../text/words.ts';
import { GOAL_MATCH, MOST_TERMS_OF_A_TEXT, POSTS_IN_VOCABULARY } from '../thresholds.ts';
import type { ForumReplay, ForumThread } from './forum.ts';
import { SparseVector } from './sparse-vector.ts';

const { log, log1p, sqrt } = Math;

/** These make a sentence a goal, and say nothing of what it is about. */
const AIM_WORDS =
  /^(?:goal|aim|hope|hoping|plan|learn|learning|understand|improve|course|class|end)$/;

/** A text's most telling words, as a TF-IDF vector of unit length. */
export interface TermVector {
  terms: number[];
  weights: number[];
}

interface Vocabulary {
  size: number;
  /** A content word's term, and the number of posts that have it. */
  entryOf: (word: string) => { term: number; posts: number } | undefined;
  vectorOfWords: (words: string[]) => TermVector;
  vectorOfPost: (post: Post) => TermVector;
  /** The threads, recent enough for a goal, whose opening has the term, oldest first. */
  threadsWith: (term: number) => ForumThread[];
}

/** It is large, so it is kept with the replay and not with the course. */
export const vocabularyOf = memo((forum: ForumReplay): Vocabulary => {
  const { course, threads } = forum;
  const stride = Math.ceil(course.posts.length / POSTS_IN_VOCABULARY);
  const sample = new Map(
    course.posts
      .filter((_, index) => index % stride === 0)
      .map((post) => [post, postWords(course, post)]),
  );
  const entries = new Map<string, { term: number; posts: number; lastSeenIn: string[] }>();
  for (const words of sample.values()) {
    for (const word of words) {
      let entry = entries.get(word);
      if (!entry) entries.set(word, (entry = { term: entries.size, posts: 0, lastSeenIn: [] }));
      if (entry.lastSeenIn !== words) entry.posts++;
      entry.lastSeenIn = words;
    }
  }
  const rarities = Array.from(entries.values(), ({ posts }) => log((sample.size + 1) / posts));
  const counts = new SparseVector(entries.size);

  const vectorOfWords = (words: string[]): TermVector => {
    const { values, indexes } = counts;
    counts.clear();
    for (const word of words) {
      const entry = entries.get(word);
      if (entry) counts.add(entry.term, 1);
    }
    for (const term of indexes) values[term] = log1p(values[term]!) * rarities[term]!;
    const terms =
      indexes.length > MOST_TERMS_OF_A_TEXT ? counts.strongest(MOST_TERMS_OF_A_TEXT) : [...indexes];
    normalise(counts, terms);
    return { terms, weights: terms.map((term) => values[term]!) };
  };
  const vectorOfPost = (post: Post): TermVector =>
    vectorOfWords(sample.get(post) ?? postWords(course, post));

  const byTerm = rarities.map((): ForumThread[] => []);
  let indexed = 0;
  const threadsWith = (term: number): ForumThread[] => {
    for (; indexed < threads.length; indexed++) {
      const thread = threads[indexed]!;
      if (forum.now - thread.opening.createdAt > GOAL_MATCH.oldest) continue;
      for (const each of vectorOfPost(thread.opening).terms) byTerm[each]!.push(thread);
    }
    return byTerm[term]!;
  };
  return {
    size: entries.size,
    entryOf: (word) => entries.get(word),
    vectorOfWords,
    vectorOfPost,
    threadsWith,
  };
});

function normalise(vector: SparseVector, indexes: number[]): void {
  let squares = 0;
  for (const index of indexes) squares += vector.values[index]! ** 2;
  vector.scale(1 / sqrt(squares));
}

const notesByAuthor = memo((course: Course) => group(notesOf(course), (note) => note.authorId));

/** The sentences in which a student had stated a goal by the replay's present. */
export function goalVectors(forum: ForumReplay, id: Id, verdicts: NoteVerdict[]): TermVector[] {
  const { course, now } = forum;
  return (notesByAuthor(course).get(id) ?? []).flatMap((note) => {
    const verdict = verdicts.find(({ noteId }) => noteId === note.id);
    if (note.createdAt > now || !verdict?.hasGoal) return [];
    const sentence = note.text.slice(...(verdict.sentence ?? [0]));
    const words = contentWords(course, sentence).filter((word) => !AIM_WORDS.test(word));
    return [vocabularyOf(forum).vectorOfWords(words)];
  });
}

/** Makes `vector` the sum of some texts, at unit length. */
export function setToSum(vector: SparseVector, texts: TermVector[]): void {
  vector.clear();
  for (const { terms, weights } of texts) {
    for (let i = 0; i < terms.length; i++) vector.add(terms[i]!, weights[i]!);
  }
  normalise(vector, vector.indexes);
}

/** From 0 to 1. */
export function cosine({ values, indexes }: SparseVector, { terms, weights }: TermVector): number {
  if (indexes.length === 0) return 0;
  let sum = 0;
  for (let i = 0; i < terms.length; i++) sum += weights[i]! * values[terms[i]!]!;
  return sum;
}
