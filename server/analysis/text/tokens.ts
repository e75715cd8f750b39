import { wordsIn } from '../../course/text-parts.ts';

/** Links, addresses, mentions, TeX and code say which medium a text came by, not what it is about. */
const MARKUP =
  /https?:\/\/\S+|www\.\S+|@[\p{L}\p{N}_.-]+|\$\$[^$]{1,2000}\$\$|\$(?![\d\s])[^$\n]{1,300}\$|\\[a-z]+|`[^`\n]{1,300}`/giu;
const WORD = /\p{L}[\p{L}\p{M}\p{N}\u200c]*(?:'\p{L}+)?/gu;
const ASCII_WORD = /[a-z][a-z\d]*(?:'[a-z]+)?/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** Where Thai starts. */
const FIRST_UNSPACED = 0x0e00;
/** The segmenter slows down on long input, so an unbroken run is handed to it in pieces. */
const PIECE = /.{1,200}/gu;

let segmenter: Intl.Segmenter | undefined;

/** The words of a text in lower case, in any script. */
export function tokensOf(text: string): string[] {
  const prose = wordsIn(text).replace(MARKUP, ' ').toLowerCase();
  if (!BEYOND_ASCII.test(prose)) return prose.match(ASCII_WORD) ?? [];
  const runs = prose.normalize('NFKC').replaceAll('’', "'").match(WORD) ?? [];
  return UNSPACED_SCRIPT.test(prose) ? runs.flatMap(splitRun) : runs;
}

/** As a word processor counts: runs between spaces, or words of a script that has none. */
export function countWords(written: string): number {
  const text = written.includes('[') || written.includes('\\(') ? wordsIn(written) : written;
  let [words, inWord] = [0, false];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= FIRST_UNSPACED && UNSPACED_SCRIPT.test(text[index]!)) return tokensOf(text).length;
    const isSpace = code <= 32 || code === 160;
    if (!isSpace && !inWord) words++;
    inWord = !isSpace;
  }
  return words;
}

/** Scripts written without spaces need a dictionary, which is far slower than a pattern. */
function splitRun(run: string): string[] {
  if (!UNSPACED_SCRIPT.test(run)) return [run];
  const words = (segmenter ??= new Intl.Segmenter('en', { granularity: 'word' }));
  return (run.match(PIECE) ?? []).flatMap((piece) =>
    Array.from(words.segment(piece), ({ segment }) => segment),
  );
}
