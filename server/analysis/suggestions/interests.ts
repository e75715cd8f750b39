import { group } from 'd3-array';
import { derived } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import type { Id, Post } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { notesOf } from '../goals/notes.ts';
import type { NoteVerdict } from '../goals/types.ts';
import { contentWords, postWordsOf } from '../text/words.ts';

const { hypot, log, log1p, sqrt } = Math;

const MOST_TERMS = 30;
const LATEST_POSTS = 12;

/** A text's most telling words, strongest first, as a TF-IDF vector of unit length. */
type Gist = { term: number; weight: number }[];

/** A weight for each term, at unit length. */
export type Interest = Map<number, number>;

interface Vocabulary {
  terms: Map<string, { term: number; posts: number; lastPost: number }>;
  gists: Map<Post, Gist>;
}

const vocabularyOf = derived((course): Vocabulary => {
  const terms: Vocabulary['terms'] = new Map();
  let serial = 0;
  for (const words of postWordsOf(course).values()) {
    serial++;
    for (const word of words) {
      const entry = terms.get(word);
      if (!entry) terms.set(word, { term: terms.size, posts: 1, lastPost: serial });
      else if (entry.lastPost !== serial) [entry.posts, entry.lastPost] = [entry.posts + 1, serial];
    }
  }
  return { terms, gists: new Map() };
});

function gistOfWords(course: Course, words: string[]): Gist {
  const { terms } = vocabularyOf(course);
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const all: Gist = [];
  for (const [word, count] of counts) {
    const entry = terms.get(word);
    if (!entry) continue;
    const rarity = log((course.posts.length + 1) / entry.posts);
    all.push({ term: entry.term, weight: log1p(count) * rarity });
  }
  const gist = all.sort((a, b) => b.weight - a.weight).slice(0, MOST_TERMS);
  const length = hypot(...gist.map(({ weight }) => weight));
  for (const entry of gist) entry.weight /= length;
  return gist;
}

export function gistOf(course: Course, post: Post): Gist {
  const { gists } = vocabularyOf(course);
  let gist = gists.get(post);
  if (!gist) gists.set(post, (gist = gistOfWords(course, postWordsOf(course).get(post.id)!)));
  return gist;
}

function interestIn(gists: Gist[]): Interest {
  const interest: Interest = new Map();
  for (const gist of gists) {
    for (const { term, weight } of gist) interest.set(term, (interest.get(term) ?? 0) + weight);
  }
  let squares = 0;
  for (const weight of interest.values()) squares += weight * weight;
  for (const [term, weight] of interest) interest.set(term, weight / sqrt(squares));
  return interest;
}

/** What someone has lately written about. */
export function writingInterest(course: Course, posts: Post[]): Interest {
  return interestIn(posts.slice(-LATEST_POSTS).map((post) => gistOf(course, post)));
}

const notesByAuthor = derived((course) => group(notesOf(course), (note) => note.authorId));

/** What the sentences that state a student's goals were about, up to `now`. */
export function goalInterest(
  course: Course,
  studentId: Id,
  verdicts: NoteVerdict[],
  now: Time,
): Interest {
  const gists = (notesByAuthor(course).get(studentId) ?? []).flatMap(({ id, createdAt, text }) => {
    const verdict = verdicts.find(({ noteId }) => noteId === id);
    if (createdAt > now || !verdict?.hasGoal) return [];
    return [gistOfWords(course, contentWords(course, text.slice(...(verdict.sentence ?? [0]))))];
  });
  return interestIn(gists);
}

/** The cosine of the two, from 0 to 1. */
export function closeness(interest: Interest, gist: Gist): number {
  if (interest.size === 0) return 0;
  let sum = 0;
  for (const { term, weight } of gist) sum += weight * (interest.get(term) ?? 0);
  return sum;
}
