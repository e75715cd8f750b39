// student2vec: Yu, Pardos and Scott (2020), "Student Behavioral Embeddings and Their Relationship
// to Outcomes in a Collaborative Online Course".
import { mean, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { buildCorpus } from './sentences.ts';
import type { Corpus } from './sentences.ts';
import { PAPER_SETTING } from './settings.ts';
import type { EmbeddingSetting, SkipGramSetting } from './settings.ts';
import { trainSkipGram } from './skip-gram.ts';
import type { SkipGram } from './skip-gram.ts';
import { AMOUNT_WEIGHT } from './thresholds.ts';
import type { Embedding } from './types.ts';

/** Students end up close when they do the same kind of thing at about the same time. */
export function embedStudents(course: Course, options: Partial<EmbeddingSetting> = {}): Embedding {
  const setting = { ...PAPER_SETTING, ...options };
  return embedCorpus(buildCorpus(course, setting.grouping), setting);
}

export function embedCorpus(corpus: Corpus, options: SkipGramSetting): Embedding {
  if (corpus.ids.length === 0) return new Map();
  const vectors = describeStudents(trainSkipGram(corpus, options));
  return new Map(corpus.ids.map((id, index) => [id, vectors[index]!]));
}

/**
 * The first number tells how much a student does, and the rest tell when. Training starts the amount
 * on the first axis, where it grows to outweigh all the others, so it is taken out and put back small.
 */
function describeStudents({ vectors, masses, sumNeighbours }: SkipGram): number[][] {
  const timings = vectors.map(({ input, output }) => {
    for (let axis = 1; axis < input.length; axis++) input[axis]! += output[axis]!;
    input[0] = 0;
    return input;
  });
  centre(timings, () => 1);
  timings.forEach(normalise);
  // Company is then measured against that of a student who works whenever the class does.
  centre(timings, (student) => masses[student]!);

  const usualAmount = mean(masses, (mass) => Math.log(mass))!;
  // A student's company is steadier than their own vector, which also fits their chance meetings.
  return sumNeighbours().map((company, student) => {
    const vector = Array.from(company);
    normalise(vector);
    vector[0] = AMOUNT_WEIGHT * (Math.log(masses[student]!) - usualAmount);
    if (!normalise(vector)) vector[0] = 1;
    return vector;
  });
}

function centre(vectors: Float32Array[], weightOf: (index: number) => number): void {
  const total = sum(vectors, (_, index) => weightOf(index));
  for (let axis = 0; axis < vectors[0]!.length; axis++) {
    let middle = 0;
    for (let i = 0; i < vectors.length; i++) middle += (weightOf(i) * vectors[i]![axis]!) / total;
    for (const vector of vectors) vector[axis]! -= middle;
  }
}

/** Scales to unit length, and says whether it had any. */
function normalise(vector: Float32Array | number[]): boolean {
  let squares = 0;
  for (const value of vector) squares += value * value;
  if (squares === 0) return false;
  for (let axis = 0; axis < vector.length; axis++) vector[axis]! /= Math.sqrt(squares);
  return true;
}
