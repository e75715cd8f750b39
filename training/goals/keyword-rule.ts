const STOCK_PHRASE = new RegExp(
  [
    "\\b(?:i|i'm|im|i'd|i am|i would)(?: \\w+ly| also| just| still)? (?:want|wanna|hope|hoping|plan|planning|intend|aim|aiming|aspire|wish|expect|determined|looking|going|(?:would )?(?:like|love)) to\\b",
    '\\bmy (?:\\w+[ -]){0,2}(?:goal|aim|objective|ambition|dream|plan|target|hope)s? (?:\\w+ ){0,4}(?:is|are)\\b',
    '^(?:\\w+ )?(?:goal|aim|objective|target)s? ?[:-]',
    '\\b(?:here|taking this(?: \\w+)?|signed up|enrolled|joined) to\\b',
  ].join('|'),
  'i',
);
const BARE_GOAL =
  /^\W*(?:to |want to |hoping to )?(?:learn|finish|complete|pass|become|improve|understand|master|gain|earn|build|develop|get|be|keep|stay|read|write|practi[cs]e|study|graduate|stop|start)\b(?!.*\byour?\b)/i;

const WRITER = /\b(?:i|my|me|im)\b/i;
const FUTURE =
  /\b(?:goals?|aim(?:ing)?|want|hop(?:e|ing|efully)|plan(?:ning)?|intend|dream|will|to|so (?:that )?i can)\b|'ll\b/i;
const ACHIEVEMENT =
  /\b(?:learn|finish|complete|pass|become|improve|understand|master|gain|earn|build|develop|graduate|career|degree|skills?|able to|get better|certificate|job)\b/i;

const NEAR_MISS =
  /\bto (?:say|thank|add|ask|share|mention|point out|clarify|apologi[sz]e|hear|know (?:if|whether|when))\b|\bhope (?:this helps|you|everyone)\b|\b(?:used to|wanted)\b|\?$/i;

/** The baseline, tuned on the training set like the model. */
export function matchesKeywordRule(text: string): boolean {
  return text
    .replaceAll('’', "'")
    .split(/(?<=[.!?])\s+|\n/)
    .filter((sentence) => !NEAR_MISS.test(sentence))
    .some(
      (sentence) =>
        STOCK_PHRASE.test(sentence) ||
        BARE_GOAL.test(sentence) ||
        [WRITER, FUTURE, ACHIEVEMENT].every((pattern) => pattern.test(sentence)),
    );
}
