import { tag } from './tagger.ts';
import type { TaggedWord } from './tagger.ts';
import { MOST_WORDS_IN_HEADING, MOST_WORDS_IN_LEAD_IN } from './thresholds.ts';

export interface Sentence {
  /** Where it starts and ends in the note. */
  span: [number, number];
  text: string;
  listed: boolean;
  tokens: TaggedWord[];
  /** The heading or the start of a sentence that its list hangs from, or the question that it answers. */
  leadIn: Sentence | undefined;
}

/** Ends at a line break, a bullet, or a full stop that closes no abbreviation or list number. */
const BOUNDARY =
  /\n|\s(?=[•▪●]|\d\)\s)|(?<=[.!?]["”')]?)(?<!\b(?:e\.g|i\.e|vs|Dr|Mrs?|Ms|Prof|St|Ph\.D|U\.S)\.|(?:^|\n|[:.]\s)\d\.)\s|(?<=[a-z]{2}[.!?])(?=I\b|[A-Z][a-z])|(?<=[。！？])/g;
/** A line break inside a sentence: a lower-case word follows an indent or a long unfinished line. */
const WRAP = /(?<=[\w,])(?:\r?\n[ \t]+|(?<=[^\n]{60})\r?\n)(?=[a-z](?!\)))/g;
const UNFINISHED = /(?::|\s[-–]|\b(?:are|is|to|includes?|including|will|for|on))$/i;
const LIST_MARK = /^\s*(?:[-*–•▪●]+|\(?\d{1,2}[.)](?!\d)|[a-e]\))?\s*/;

/** A lead-in that cannot stand alone is left out, and is read with each of its items instead. */
export function sentencesOf(note: string): Sentence[] {
  // Of the same length as the note, so that spans hold for both.
  const ends = endsIn(
    note.includes('\n') ? note.replace(WRAP, (wrap) => ' '.repeat(wrap.length)) : note,
  );
  const parts = ends.map((end, i) => {
    const start = ends[i - 1] ?? 0;
    const mark = LIST_MARK.exec(note.slice(start, end))![0];
    const from = start + mark.length;
    return { from, text: note.slice(from, end).trimEnd(), listed: mark.trim() !== '' };
  });
  const sentences: Sentence[] = [];
  tag(parts.map(({ text }) => text)).forEach((tokens, i) => {
    if (tokens.length === 0) return;
    const { from, text, listed } = parts[i]!;
    const previous = sentences.at(-1);
    const leadIn = previous && leadInAfter(previous, note.slice(previous.span[1], from), listed);
    sentences.push({ span: [from, from + text.length], text, listed, tokens, leadIn });
  });
  // A lead-in is always the sentence before its first item.
  return sentences.filter((one, i) => !(sentences[i + 1]?.leadIn === one && isUnfinished(one)));
}

/** As `matchAll` would find them, which copies the pattern for each note. */
function endsIn(text: string): number[] {
  const ends: number[] = [];
  for (let match; (match = BOUNDARY.exec(text)); BOUNDARY.lastIndex = match.index + 1)
    ends.push(match.index);
  ends.push(text.length);
  return ends;
}

/** "My goals are", "Things to learn:". */
export function isUnfinished({ text, tokens }: Sentence): boolean {
  return tokens.length <= MOST_WORDS_IN_LEAD_IN && UNFINISHED.test(text);
}

/** `gap` is what lies between the two sentences. A blank line ends a list that has no marks. */
function leadInAfter(previous: Sentence, gap: string, listed: boolean): Sentence | undefined {
  const { text, leadIn } = previous;
  if (UNFINISHED.test(text) || (listed && !previous.listed)) return previous;
  if (text.endsWith('?')) return listed ? leadIn : previous;
  const lines = gap.split('\n').length - 1;
  if (previous.listed ? listed : leadIn && lines === 1 && !leadIn.text.endsWith('?')) return leadIn;
  const isHeading = lines > 0 && previous.tokens.length <= MOST_WORDS_IN_HEADING;
  return isHeading && !previous.listed && !/[.!:]/.test(text) ? previous : undefined;
}
