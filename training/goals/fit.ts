import { rollup, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { featuresOf } from '../../server/analysis/goals/features.ts';
import type { Feature, SentenceFeatures } from '../../server/analysis/goals/features.ts';
import { sentencesOf } from '../../server/analysis/goals/sentences.ts';
import { sigmoid } from '../../server/analysis/maths/logistic.ts';
import { augment } from './augment.ts';
import type { Example } from './examples.ts';
import { composeExamples } from './reword.ts';

/** Chosen by cross-validation on the training set. */
const SETTINGS = {
  epochs: 20,
  rate: 0.1,
  dropout: 0.55,
  fewestSentences: 4,
  smallestWeight: 0.15,
  goalWeight: 1.3,
};

interface Row {
  features: Map<string, number>;
  isGoal: boolean;
}

/** Logistic regression over sentences, by AdaGrad with feature dropout. */
export function fitGoalWeights(examples: Example[]): Map<string, number> {
  const random = randomLcg(1);
  const rows = augment(examples, composeExamples(examples), random).flatMap(rowsOf);
  const counts = rollup(
    rows.flatMap((row) => [...row.features.keys()]),
    (all) => all.length,
    (name) => name,
  );
  const names = [...counts.keys()]
    .filter((name) => counts.get(name)! >= SETTINGS.fewestSentences)
    .sort();
  const ids = new Map(names.map((name, id) => [name, id]));
  const coded = rows.map(({ features, isGoal }) => ({
    isGoal,
    cells: [...features].flatMap(([name, value]) =>
      ids.has(name) ? { id: ids.get(name)!, value } : [],
    ),
  }));

  const { epochs, rate, dropout, goalWeight } = SETTINGS;
  const weights = new Float64Array(names.length);
  const squares = new Float64Array(names.length).fill(1);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const row of shuffler(random)(coded)) {
      const kept = row.cells.filter(() => random() >= dropout);
      const logOdds =
        kept.reduce((total, { id, value }) => total + value * weights[id]!, 0) / (1 - dropout);
      const error = row.isGoal ? goalWeight * (1 - sigmoid(logOdds)) : -sigmoid(logOdds);
      for (const { id, value } of kept) {
        const slope = (error * value) / (1 - dropout);
        squares[id]! += slope ** 2;
        weights[id]! += (rate * slope) / Math.sqrt(squares[id]!);
      }
    }
  }
  return new Map(
    names
      .map((name, id) => [name, Math.round(100 * weights[id]!) / 100] as const)
      .filter(([, weight]) => Math.abs(weight) >= SETTINGS.smallestWeight),
  );
}

function rowsOf({ text, goals }: Example): Row[] {
  const sentences = sentencesOf(text);
  return featuresOf(sentences).map((features, i) => {
    const [from, to] = sentences[i]!.span;
    return {
      features: valuesByName(features),
      isGoal: goals.some(([start, end]) => from < end && to > start),
    };
  });
}

function valuesByName(features: SentenceFeatures): Map<string, number> {
  const named = new Map<string, number>();
  const featureOf = (words: string[]): Feature => ({
    and: (word) => featureOf([...words, word]),
    set: (value = 1) => named.set(words.join(' '), value),
  });
  features(featureOf([]));
  return named;
}
