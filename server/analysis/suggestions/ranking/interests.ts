import { group } from 'd3-array';
import type { Course } from '../../../course/course.ts';
import { memo } from '../../../course/memo.ts';
import type { Id, Post } from '../../../course/record.ts';
import type { Time } from '../../../course/time.ts';
import { notesOf } from '../../goals/notes.ts';
import type { NoteVerdict } from '../../goals/types.ts';
import { contentWords, postWordsOf } from '../../text/words.ts';
import { SparseVector } from './sparse-vector.ts';

const { log, log1p, sqrt } = Math;

const MOST_TERMS = 30;
/** These make a sentence a goal, and say nothing of what it is about. */
const AIM_WORDS =
  /^(?:goal|aim|hope|hoping|plan|learn|learning|understand|improve|course|class|end)$/;

/** A text's most telling words, as a TF-IDF vector of unit length. */
export interface TermVector {
  terms: number[];
  weights: number[];
}

interface Vocabulary {
  terms: Map<string, number>;
  rarities: number[];
  gists: Map<Post, TermVector>;
  scratch: SparseVector;
}

const vocabularyOf = memo((course: Course): Vocabulary => {
  const terms = new Map<string, number>();
  const postCounts: number[] = [];
  const lastSeenIn: string[][] = [];
  for (const words of postWordsOf(course).values()) {
    for (const word of words) {
      let term = terms.get(word);
      if (term === undefined) terms.set(word, (term = postCounts.push(0) - 1));
      if (lastSeenIn[term] !== words) postCounts[term]!++;
      lastSeenIn[term] = words;
    }
  }
  const rarities = postCounts.map((count) => log((course.posts.length + 1) / count));
  return { terms, rarities, gists: new Map(), scratch: new SparseVector(terms.size) };
});

function normalise(vector: SparseVector, indexes: number[]): void {
  let squares = 0;
  for (const index of indexes) squares += vector.values[index]! ** 2;
  vector.scale(1 / sqrt(squares));
}

function gistOfWords(course: Course, words: string[]): TermVector {
  const { terms: termOf, rarities, scratch } = vocabularyOf(course);
  const { values, indexes } = scratch;
  scratch.clear();
  for (const word of words) {
    const term = termOf.get(word);
    if (term !== undefined) scratch.add(term, 1);
  }
  for (const term of indexes) values[term] = log1p(values[term]!) * rarities[term]!;
  const terms = indexes.length > MOST_TERMS ? scratch.strongest(MOST_TERMS) : [...indexes];
  normalise(scratch, terms);
  return { terms, weights: terms.map((term) => values[term]!) };
}

export function gistOf(course: Course, post: Post): TermVector {
  const { gists } = vocabularyOf(course);
  let gist = gists.get(post);
  if (!gist) gists.set(post, (gist = gistOfWords(course, postWordsOf(course).get(post.id)!)));
  return gist;
}

const notesByAuthor = memo((course: Course) => group(notesOf(course), (note) => note.authorId));

/** The sentences in which a student had stated a goal by `now`. */
export function goalGists(
  course: Course,
  id: Id,
  verdicts: NoteVerdict[],
  now: Time,
): TermVector[] {
  return (notesByAuthor(course).get(id) ?? []).flatMap((note) => {
    const verdict = verdicts.find(({ noteId }) => noteId === note.id);
    if (note.createdAt > now || !verdict?.hasGoal) return [];
    const sentence = note.text.slice(...(verdict.sentence ?? [0]));
    const words = contentWords(course, sentence).filter((word) => !AIM_WORDS.test(word));
    return [gistOfWords(course, words)];
  });
}

/** What several texts are about, taken together. */
export class Interest extends SparseVector {
  constructor(course: Course) {
    super(vocabularyOf(course).terms.size);
  }

  become(gists: TermVector[]): void {
    this.clear();
    for (const { terms, weights } of gists) {
      for (let i = 0; i < terms.length; i++) this.add(terms[i]!, weights[i]!);
    }
    normalise(this, this.indexes);
  }

  /** The cosine, from 0 to 1. */
  closenessTo({ terms, weights }: TermVector): number {
    if (this.indexes.length === 0) return 0;
    let sum = 0;
    for (let i = 0; i < terms.length; i++) sum += weights[i]! * this.values[terms[i]!]!;
    return sum;
  }
}
