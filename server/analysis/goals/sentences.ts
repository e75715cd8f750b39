import type winkNLP from 'wink-nlp';
import type { Model, WinkMethods } from 'wink-nlp';
import { loadPackage } from '../packages.ts';
import { respell } from './spelling.ts';
import { MOST_WORDS_IN_HEADING, MOST_WORDS_IN_LEAD_IN } from './thresholds.ts';
import { WORD_CLASSES } from './word-classes.ts';
import type { WordClass } from './word-classes.ts';

export interface TaggedWord {
  word: string;
  lemma: string;
  pos: string;
  wordClass: WordClass | undefined;
}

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
const UNREADABLE = /https?:\/\/\S+|\$(?![\d\s])[^$]{1,300}\$|\\\w+|\S{40,}/g;
const PIECE = /[\p{L}\p{M}]+(?:'[a-z]+)?|\d+|[?:,;"%=]/gu;

let tagger: { nlp: WinkMethods; isKnown: (word: string) => boolean } | undefined;

/** Loaded on first use, as many courses have no notes, and only once, as wink cannot be rebuilt. */
function loadTagger(): NonNullable<typeof tagger> {
  if (tagger) return tagger;
  const model = loadPackage('wink-eng-lite-web-model') as Model;
  const nlp = (loadPackage('wink-nlp') as typeof winkNLP)(model, ['pos']);
  const empty = nlp.readDoc('');
  return (tagger = { nlp, isKnown: (word) => !empty.isOOV(word) });
}

/** Whether the word, once respelled, is in the English dictionary. */
export function isEnglishWord(word: string): boolean {
  const { isKnown } = loadTagger();
  return respell(word, isKnown).split(/[ ']/, 1).every(isKnown);
}

/** A lead-in that cannot stand alone is left out, and is read with each of its items instead. */
export function sentencesOf(note: string): Sentence[] {
  // Of the same length as the note, so that spans hold for both.
  const unwrapped = note.replace(WRAP, (wrap) => ' '.repeat(wrap.length));
  const ends = [...unwrapped.matchAll(BOUNDARY)].map(({ index }) => index).concat(note.length);
  const sentences: Sentence[] = [];
  ends.forEach((end, i) => {
    const start = ends[i - 1] ?? 0;
    const mark = LIST_MARK.exec(note.slice(start, end))![0];
    const from = start + mark.length;
    const text = note.slice(from, end).trimEnd();
    const tokens = tag(text);
    if (tokens.length === 0) return;
    const listed = mark.trim() !== '';
    const previous = sentences.at(-1);
    const leadIn = previous && leadInAfter(previous, note.slice(previous.span[1], from), listed);
    sentences.push({ span: [from, from + text.length], text, listed, tokens, leadIn });
  });
  const leadIns = new Set(sentences.map(({ leadIn }) => leadIn));
  return sentences.filter((sentence) => !(leadIns.has(sentence) && isUnfinished(sentence)));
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

function tag(text: string): TaggedWord[] {
  const { nlp, isKnown } = loadTagger();
  const untagged = text.replace(/#\w+/g, (hashtag) => hashtag.replace(/(?=[A-Z])/g, ' '));
  const plain = untagged.toLowerCase().replace(/[’`´]/g, "'").replace(/[“”]/g, '"');
  const pieces = plain.replace(UNREADABLE, ' = ').match(PIECE) ?? [];
  const respelled = pieces.map((piece) => respell(piece, isKnown));
  const tokens = nlp.readDoc(respelled.join(' ')).tokens();
  /* eslint-disable @typescript-eslint/unbound-method -- wink's selectors are passed by identity */
  const words = tokens.out(nlp.its.normal);
  const tags = tokens.out(nlp.its.pos);
  const lemmas = tokens.out(nlp.its.lemma as typeof nlp.its.normal);
  /* eslint-enable @typescript-eslint/unbound-method */
  return words.map((word, i) => {
    const lemma = lemmas[i] ?? word;
    const wordClass = WORD_CLASSES.get(word) ?? WORD_CLASSES.get(lemma) ?? classOfStem(word);
    return { word, lemma, pos: tags[i]!, wordClass };
  });
}

/** The tagger leaves "learning" and "hopes" as they are where it takes them for other things. */
function classOfStem(word: string): WordClass | undefined {
  const stem = word.replace(/(?:ing|ed|s)$/, '');
  return stem === word ? undefined : (WORD_CLASSES.get(stem) ?? WORD_CLASSES.get(`${stem}e`));
}
