// What is learned nightly, as documents. Whatever grows with the class is cut into several.
import type { Models } from '../../analysis/fit.ts';
import { chunksOf } from '../../course/chunks.ts';
import type { Id } from '../../course/record.ts';
import { listOf, numbers, record, text, texts } from '../fields.ts';
import { keyInOrder, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import type { GenerationReader } from './reader.ts';

const NAMES_PER_ROW = 2000;

const Weights = rebuildable<{ risk: Models['risk']; blend: number[] }>('weights', {
  risk: record({ coefficients: numbers }),
  blend: numbers,
});

const Vectors = rebuildable<{ students: { id: Id; vector: number[] }[] }>('vectors', {
  students: listOf(record({ id: text, vector: numbers })),
});

const FactorRows = rebuildable<Models['ranking']['factors']>('factors', {
  names: texts,
  table: numbers,
});

export function modelRows({ embedding, risk, ranking }: Models): RowSet[] {
  const vectors = [...embedding].map(([id, vector]) => ({ id, vector }));
  const { names, table } = ranking.factors;
  const tables = chunksOf(table, Math.ceil((table.length / names.length) * NAMES_PER_ROW));
  return [
    rowsFor(Weights, [{ risk, blend: ranking.blend }]),
    rowsFor(
      Vectors,
      chunksOf(vectors, NAMES_PER_ROW).map((students) => ({ students })),
      keyInOrder,
    ),
    rowsFor(
      FactorRows,
      chunksOf(names, NAMES_PER_ROW).map((some, index) => ({
        names: some,
        table: tables[index] ?? [],
      })),
      keyInOrder,
    ),
  ];
}

export async function readModels(reader: GenerationReader): Promise<Models | null> {
  const weights = await reader.only(Weights);
  if (!weights) return null;
  const [vectors, factors] = await Promise.all([reader.all(Vectors), reader.all(FactorRows)]);
  return {
    embedding: new Map(
      vectors.flatMap(({ students }) => students).map(({ id, vector }) => [id, vector]),
    ),
    risk: weights.risk,
    ranking: {
      blend: weights.blend,
      factors: {
        names: factors.flatMap(({ names }) => names),
        // `flatMap` would box every number.
        table: ([] as number[]).concat(...factors.map(({ table }) => table)),
      },
    },
  };
}
