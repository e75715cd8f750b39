import { sort } from 'd3-array';
import { clipText, wordsIn } from '../../../course/text-parts.ts';
import type { Thread } from '../../../course/threads.ts';
import { contentWordOf } from '../../text/words.ts';
import type { WordedThread } from '../ranking/features.ts';
import type { ForumReplay, ForumThread } from '../ranking/forum.ts';
import { vocabularyOf } from '../ranking/wording.ts';
import { SUBJECT_REACH } from '../thresholds.ts';
import type { SubjectPlace } from '../types.ts';

const WORD = /\p{L}[\p{L}\p{M}\p{N}]*(?:['’]\p{L}+)?/gu;
/** A noun phrase is likely to follow these, in English, Spanish and French. */
const BEFORE_NOUN = new Set(
  'the a an of about on in for with my our their el la los las un una de del le les des du une'.split(
    ' ',
  ),
);
const UNLIKE_SUBJECT =
  /^(?:.{1,2}|respect|lack|basis|terms|sense|order|fact|case|kind|sort|context|following|(?:answer|question|problem|example|reason|result)s?)$|(?:[^e]ed|[^p]ly)$/;
/** What a phrase's weight is multiplied by. Chosen by reading, as no forum has its subjects marked. */
const FACTOR = { noCue: 0.3, inTitle: 1.5, inOnePost: 0.5, once: 0.6 };

/** One or two words of a post, as written, that could say what it is about. */
interface SubjectPhrase {
  place: SubjectPlace;
  terms: number[];
  score: number;
}

type Opened = Pick<Thread, 'topic' | 'opening'>;

interface WeighedWord {
  start: number;
  end: number;
  term: number;
  weight: number;
  followsCue: boolean;
}

/** Gives a thread's subject. With `among`, it is made of those terms alone. */
export type SubjectFinder = (candidate: WordedThread, among?: number[]) => SubjectPlace | undefined;

export function subjectFinder(forum: ForumReplay): SubjectFinder {
  const known = new Map<ForumThread, SubjectPhrase[]>();
  return (candidate, among) => {
    let phrases = known.get(candidate.thread);
    if (!phrases) known.set(candidate.thread, (phrases = phrasesOf(forum, candidate)));
    return phrases.find(({ terms }) => !among || terms.every((term) => among.includes(term)))
      ?.place;
  };
}

/** The subject's words. Null where there is none, or the post has since been edited. */
export function subjectIn(thread: Opened, place?: SubjectPlace): string | null {
  const text = searchedTextOf(thread);
  return place?.within === text.length ? text.slice(place.start, place.end) : null;
}

function searchedTextOf({ topic, opening }: Opened): string {
  const title = topic.kind === 'open' ? topic.title : '';
  return `${title}\n${wordsIn(clipText(opening.text, SUBJECT_REACH))}`;
}

/** The best first. */
function phrasesOf(forum: ForumReplay, candidate: WordedThread): SubjectPhrase[] {
  const text = searchedTextOf(candidate.thread);
  const titleEnd = text.indexOf('\n');
  const words = weighedWordsOf(forum, candidate, text);
  const lower = text.toLowerCase();
  const isJoined = (a: WeighedWord, b?: WeighedWord): b is WeighedWord =>
    b?.start === a.end + 1 && ' -'.includes(text[a.end]!);

  const phrases: SubjectPhrase[] = [];
  words.forEach((word, place) => {
    const add = (last: WeighedWord, score: number): void => {
      phrases.push({
        place: { start: word.start, end: last.end, within: text.length },
        terms: [word.term, last.term],
        score: word.start < titleEnd ? score * FACTOR.inTitle : score,
      });
    };
    const next = words[place + 1];
    const isWhole = word.followsCue && !/^[ -]\p{L}{5}/u.test(text.slice(word.end, word.end + 6));
    const isRepeated = lower.includes(lower.slice(word.start, word.end), word.end);
    if (isWhole || isRepeated)
      add(word, word.weight * (isWhole ? 1 : FACTOR.noCue) * (isRepeated ? 1 : FACTOR.once));
    if (!isJoined(word, next)) return;
    // Two words are one name if they come again, or fill the place of a noun.
    const weight = word.weight + next.weight;
    if (lower.includes(lower.slice(word.start, next.end), next.end)) add(next, weight);
    else if (word.followsCue && !isJoined(next, words[place + 2])) add(next, weight * FACTOR.once);
  });
  return sort(phrases, ({ score }) => -score);
}

function weighedWordsOf(
  forum: ForumReplay,
  { wording }: WordedThread,
  text: string,
): WeighedWord[] {
  const { entryOf } = vocabularyOf(forum);
  const words: WeighedWord[] = [];
  let previous = '';
  for (const { 0: written, index: start } of text.matchAll(WORD)) {
    const token = written.toLowerCase();
    const entry = entryOf(contentWordOf(forum.course, token.replace('’', "'")) ?? '');
    const weight = entry && wording.weights[wording.terms.indexOf(entry.term)];
    if (entry && weight && !UNLIKE_SUBJECT.test(token)) {
      words.push({
        start,
        end: start + written.length,
        term: entry.term,
        weight: entry.posts > 1 ? weight : weight * FACTOR.inOnePost,
        followsCue: BEFORE_NOUN.has(previous),
      });
    }
    previous = token;
  }
  return words;
}
