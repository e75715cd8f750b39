import mongoose from 'mongoose';
import type { PipelineStage } from 'mongoose';

/** Keeps a pipeline far below MongoDB's limit of 1,000 stages. */
const MOST_AT_ONCE = 50;

interface Query {
  coll: string;
  pipeline: PipelineStage.UnionWithPipelineStage[];
}

let open: { queries: Query[]; rows: Promise<{ index: number; row: unknown }[]> } | null = null;

/**
 * Finds a few rows, without their `_id`. What is asked in one turn of the event loop goes to MongoDB
 * as one query: a student's page reads ten collections, and round trips are most of what that costs.
 */
export async function findTogether<Row>(
  { collection }: { collection: { name: string } },
  filter: object,
  fieldNames: readonly string[] = [],
): Promise<Row[]> {
  const batch = open && open.queries.length < MOST_AT_ONCE ? open : (open = openBatch());
  const index = batch.queries.length;
  batch.queries.push({
    coll: collection.name,
    pipeline: [
      { $match: filter },
      { $project: { _id: 0, ...Object.fromEntries(fieldNames.map((name) => [name, 1])) } },
      { $replaceWith: { index, row: '$$ROOT' } },
    ],
  });
  return (await batch.rows).filter((each) => each.index === index).map(({ row }) => row as Row);
}

function openBatch(): NonNullable<typeof open> {
  const queries: Query[] = [];
  const rows = new Promise(setImmediate).then(() => {
    if (open?.queries === queries) open = null;
    const [{ coll, pipeline }, ...others] = queries as [Query, ...Query[]];
    return mongoose.connection
      .collection(coll)
      .aggregate<{ index: number; row: unknown }>(
        [...pipeline, ...others.map(($unionWith) => ({ $unionWith }))],
        { batchSize: 1000 },
      )
      .toArray();
  });
  return { queries, rows };
}
