import type { Feature, SentenceFeatures } from './features.ts';

/** Gives a sentence's log odds of stating a goal. */
export type GoalModel = (features: SentenceFeatures) => number;

/** Keeps the weights in a tree of their names' words. */
export function goalModelOf(weights: Iterable<[string, number]>): GoalModel {
  const current = { sentence: 0, logOdds: 0 };

  class Branch implements Feature {
    /** An object's keys are interned, which makes it quicker than a Map. */
    next: Partial<Record<string, Branch>> | undefined;
    weight = 0;
    /** The last sentence that had this feature. */
    setIn = 0;

    and(word: string): Branch {
      return this.next?.[word] ?? unknown;
    }

    set(value = 1): void {
      if (this.setIn === current.sentence) return;
      this.setIn = current.sentence;
      current.logOdds += value * this.weight;
    }
  }

  const [root, unknown] = [new Branch(), new Branch()];
  for (const [name, weight] of weights) {
    let branch = root;
    for (const word of name.split(' ')) {
      branch.next ??= Object.create(null) as Record<string, Branch>;
      branch = branch.next[word] ??= new Branch();
    }
    branch.weight = weight;
  }

  return (features) => {
    current.sentence++;
    current.logOdds = 0;
    features(root);
    return current.logOdds;
  };
}
