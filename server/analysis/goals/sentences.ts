import type winkNLP from 'wink-nlp';
import type { Model, WinkMethods } from 'wink-nlp';
import { loadPackage } from '../packages.ts';
import { respell } from './spelling.ts';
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
}

/** Ends at a line break, a bullet, or a full stop that closes no abbreviation or list number. */
const BOUNDARY =
  /\n|\s(?=[•▪●]|\d\)\s)|(?<=[.!?]["”')]?)(?<!\b(?:e\.g|i\.e|vs|Dr|Mrs?|Ms|Prof|St|Ph\.D|U\.S)\.|(?:^|\n|[:.]\s)\d\.)\s|(?<=[a-z]{2}[.!?])(?=I\b|[A-Z][a-z])|(?<=[。！？])/g;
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

export function sentencesOf(note: string): Sentence[] {
  const ends = [...note.matchAll(BOUNDARY)].map(({ index }) => index).concat(note.length);
  return ends.flatMap((end, i) => {
    const start = ends[i - 1] ?? 0;
    const mark = LIST_MARK.exec(note.slice(start, end))![0];
    const from = start + mark.length;
    const text = note.slice(from, end).trimEnd();
    const tokens = tag(text);
    if (tokens.length === 0) return [];
    return { span: [from, from + text.length], text, listed: mark.trim() !== '', tokens };
  });
}

function tag(text: string): TaggedWord[] {
  const { nlp, isKnown } = loadTagger();
  const plain = text.toLowerCase().replace(/[’`´]/g, "'").replace(/[“”]/g, '"');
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
