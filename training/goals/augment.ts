import type { Example } from './examples.ts';

/**
 * The examples, and variants that keep their labels: carelessly typed, and set among other
 * sentences as in a long introduction or a long forum post.
 */
export function augment(examples: Example[], composed: Example[], random: () => number): Example[] {
  const plain = examples.filter(({ goals }) => goals.length === 0);
  const introductions = plain.filter(({ kind }) => kind === 'introductions');
  const remarks = plain.filter(({ kind }) => !['introductions', 'terse', 'lists'].includes(kind));
  const posts = plain.filter(({ kind }) => kind === 'forum');
  const pick = (from: Example[]): string => from[Math.floor(random() * from.length)]!.text;
  const written = examples.flatMap((example) => {
    const hasGoal = example.goals.length > 0;
    const variants = [example, mistype(example, random)];
    if (example.kind === 'terse') return variants;
    if (example.kind === 'forum')
      return [...variants, surround(example, pick(posts), `${pick(posts)}\n${pick(posts)}`)];
    const after = random() < 0.5 ? '' : pick(random() < 0.3 ? remarks : introductions);
    return [
      ...variants,
      surround(example, pick(!hasGoal && random() < 0.3 ? remarks : introductions), after),
    ];
  });
  const reworded = composed.map((example) =>
    example.kind === 'terse' || random() < 0.6
      ? example
      : surround(example, pick(introductions), ''),
  );
  // Real posts run on far longer than the examples do. Goals do too, so length alone decides nothing.
  const runOn = (from: Example[]): string => pick(from).replace(/[.!?](?= |$)/g, ',');
  const longPosts = posts.map((post) =>
    surround(
      post,
      `${runOn(posts)} ${runOn(remarks)} ${pick(posts)}`,
      `${runOn(remarks)} ${pick(posts)}\n${pick(posts)}`,
    ),
  );
  const longGoals = examples
    .filter(
      ({ text, goals }) => goals[0]?.[1] === text.length && text.length > 50 && random() < 0.3,
    )
    .map((example) => surround(example, runOn(introductions), '', ' '));
  return [...written, ...reworded, ...longPosts, ...longGoals];
}

function surround(
  { text, goals, kind }: Example,
  before: string,
  after: string,
  joint = '\n',
): Example {
  const shift = before.length + 1;
  return {
    text: `${before}${joint}${text}\n\n${after}`,
    goals: goals.map(([from, to]) => [from + shift, to + shift]),
    kind,
  };
}

/** Swaps or doubles letters in place, so the marked spans stay where they are. */
function mistype(example: Example, random: () => number): Example {
  const text = example.text.replace(/[a-z]{4,}/g, (word) => {
    if (random() > 0.15) return word;
    const at = 1 + Math.floor(random() * (word.length - 2));
    const second = random() < 0.5 ? word[at]! : word[at + 1]!;
    return word.slice(0, at) + word[at + 1]! + second + word.slice(at + 2);
  });
  return { ...example, text };
}
