import type winkNLP from 'wink-nlp';
import type { ItemToken, Model, WinkMethods } from 'wink-nlp';
import { loadPackage } from '../packages.ts';
import { respell } from './spelling.ts';
import { WORD_CLASSES } from './word-classes.ts';
import type { WordClass } from './word-classes.ts';

export interface TaggedWord {
  readonly word: string;
  readonly lemma: string;
  readonly pos: string;
  readonly wordClass: WordClass | undefined;
  /** Its class, or else the word itself if it is a function word, or else its part of speech. */
  readonly shape: string;
  /** Null for a number, a sign or a lone letter. */
  readonly isEnglish: boolean | null;
}

const OPEN_TAGS = new Set(['NOUN', 'PROPN', 'ADJ', 'ADV', 'VERB', 'NUM', 'X', 'INTJ']);
const UNREADABLE = /https?:\/\/\S+|\$(?![\d\s])[^$]{1,300}\$|\\\w+|\S{40,}/g;
/** One quick pass, since few sentences hold anything that `tidy` changes. */
const NEEDS_TIDYING = /[#’`´“”$\\/]|(?:^|\s)\S{40}/;
const PIECE = /[\p{L}\p{M}]+(?:'[a-z]+)?|\d+|[?:,;"%=]/gu;
/** None of the tagger's rules reaches across it. */
const BREAK = '\n';

let tagger: { nlp: WinkMethods; isKnown: (word: string) => boolean } | undefined;

// What is worked out once for each word. They grow with the vocabulary, as wink's own lexicon does.
const spellings = new Map<string, { respelled: string; isEnglish: boolean }>();
const readingsById = new Map<number, TaggedWord[]>();

/** Loaded on first use, as many courses have no notes, and only once, as wink cannot be rebuilt. */
function loadTagger(): NonNullable<typeof tagger> {
  if (tagger) return tagger;
  const model = loadPackage('wink-eng-lite-web-model') as Model;
  const nlp = (loadPackage('wink-nlp') as typeof winkNLP)(model, ['pos']);
  const empty = nlp.readDoc('');
  return (tagger = { nlp, isKnown: (word) => !empty.isOOV(word) });
}

function spellingOf(word: string): { respelled: string; isEnglish: boolean } {
  let spelling = spellings.get(word);
  if (!spelling) {
    const { isKnown } = loadTagger();
    const respelled = respell(word, isKnown);
    spelling = { respelled, isEnglish: respelled.split(/[ ']/, 1).every(isKnown) };
    spellings.set(word, spelling);
  }
  return spelling;
}

/** Whether the word, once respelled, is in the English dictionary. */
export function isEnglishWord(word: string): boolean {
  return spellingOf(word).isEnglish;
}

/* eslint-disable @typescript-eslint/unbound-method -- wink's selectors are passed by identity */

/** The words of each sentence. They go to the tagger together, since each call to it is slow. */
export function tag(sentences: string[]): TaggedWord[][] {
  const { nlp } = loadTagger();
  const tokens = nlp.readDoc(sentences.map(plainWordsOf).join(` ${BREAK} `)).tokens();
  const ids = tokens.out(nlp.its.uniqueId) as unknown as number[];
  const tags = tokens.out(nlp.its.pos);
  const contracted = tokens.out(nlp.its.contractionFlag) as unknown as boolean[];
  let sentence: TaggedWord[] = [];
  const tagged = [sentence];
  for (let i = 0; i < ids.length; i++) {
    // The "'s" of "it's" and that of "let's" share an id, so neither is kept.
    const readings = contracted[i] ? [] : readingsOf(ids[i]!);
    let token = readings.find(({ pos }) => pos === tags[i]);
    if (!token) readings.push((token = readingOf(tokens.itemAt(i))));
    if (token.word === BREAK) tagged.push((sentence = []));
    else sentence.push(token);
  }
  return tagged;
}

function readingsOf(id: number): TaggedWord[] {
  let readings = readingsById.get(id);
  if (!readings) readingsById.set(id, (readings = []));
  return readings;
}

function readingOf(token: ItemToken): TaggedWord {
  const { its } = loadTagger().nlp;
  const [word, pos] = [token.out(its.normal), token.out(its.pos)];
  const lemma = (token.out(its.lemma as typeof its.normal) as string | undefined) ?? word;
  const wordClass = WORD_CLASSES.get(word) ?? WORD_CLASSES.get(lemma) ?? classOfStem(word);
  const shape = wordClass ?? (OPEN_TAGS.has(pos) ? pos : lemma === 'be' ? word : lemma);
  const isEnglish = /^(?:\P{L}.*|[b-hj-z])$/u.test(word) ? null : isEnglishWord(word);
  return { word, lemma, pos, wordClass, shape, isEnglish };
}

/* eslint-enable @typescript-eslint/unbound-method */

function plainWordsOf(text: string): string {
  const plain = NEEDS_TIDYING.test(text) ? tidy(text) : text.toLowerCase();
  const pieces = plain.match(PIECE) ?? [];
  return pieces.map((piece) => spellingOf(piece).respelled).join(' ');
}

function tidy(text: string): string {
  const untagged = text.replace(/#\w+/g, (hashtag) => hashtag.replace(/(?=[A-Z])/g, ' '));
  const plain = untagged.toLowerCase().replace(/[’`´]/g, "'").replace(/[“”]/g, '"');
  return plain.replace(UNREADABLE, ' = ');
}

/** The tagger leaves "learning" and "hopes" as they are where it takes them for other things. */
function classOfStem(word: string): WordClass | undefined {
  const stem = word.replace(/(?:ing|ed|s)$/, '');
  return stem === word ? undefined : (WORD_CLASSES.get(stem) ?? WORD_CLASSES.get(`${stem}e`));
}
