// student2vec: Yu, Pardos and Scott (2020), "Student Behavioral Embeddings and Their Relationship
// to Outcomes in a Collaborative Online Course".
import type { Course } from '../../course/course.ts';
import { buildCorpus } from './sentences.ts';
import type { Corpus } from './sentences.ts';
import { PAPER_SETTING } from './settings.ts';
import type { EmbeddingSetting, SkipGramSetting } from './settings.ts';
import { trainSkipGram } from './skip-gram.ts';
import type { SkipGramVectors } from './skip-gram.ts';
import type { Embedding } from './types.ts';

/** Students end up close when they do the same kind of thing at about the same time. */
export function embedStudents(course: Course, options: Partial<EmbeddingSetting> = {}): Embedding {
  const setting = { ...PAPER_SETTING, ...options };
  return embedCorpus(buildCorpus(course, setting.grouping), setting);
}

export function embedCorpus(corpus: Corpus, options: SkipGramSetting): Embedding {
  if (corpus.ids.length === 0) return new Map();
  const vectors = trainSkipGram(corpus, options);
  return new Map(corpus.ids.map((id, index) => [id, toUnitVector(vectors[index]!)]));
}

/** Pairs count both ways, so both vectors describe the student, and their sum is the steadier. */
function toUnitVector({ input, output }: SkipGramVectors): number[] {
  const total = Array.from(input, (value, axis) => value + output[axis]!);
  const length = Math.hypot(...total);
  return total.map((value) => value / length);
}
