const OWN_AIM = new RegExp(
  [
    "\\b(?:i|i'm|im|i'd|i am|i would)(?: \\w+ly| also| just| still)? (?:want|wanna|hope|hoping|plan|planning|intend|aim|aiming|aspire|wish|expect|determined|looking|going|(?:would )?(?:like|love)) to\\b",
    '\\bmy (?:\\w+[ -]){0,2}(?:goal|aim|objective|ambition|dream|plan|target|hope)s? (?:\\w+ ){0,4}(?:is|are)\\b',
    '^(?:\\w+ )?(?:goal|aim|objective|target)s? ?[:-]',
    '\\b(?:here|taking this(?: \\w+)?|signed up|enrolled|joined) to\\b',
    "\\b(?:i will|i'll) (?:learn|finish|complete|pass|become|improve|study|practi[cs]e|graduate)\\b",
    '^(?:to |want to |hoping to )?(?:learn|finish|complete|pass|become|improve|understand|master|gain|earn|build|develop)\\b',
  ].join('|'),
  'i',
);

const SPEECH_ACT =
  /\bto (?:say|thank|add|ask|share|mention|point out|clarify|apologi[sz]e|hear|know (?:if|whether|when))\b/i;

/** The baseline: a stock phrase or an opening verb of achievement, less the commonest near misses. */
export function matchesKeywordRule(text: string): boolean {
  return text
    .replaceAll('’', "'")
    .split(/(?<=[.!?])\s+|\n/)
    .some(
      (sentence) => OWN_AIM.test(sentence) && !SPEECH_ACT.test(sentence) && !sentence.endsWith('?'),
    );
}
