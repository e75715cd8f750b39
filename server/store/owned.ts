import mongoose, { Schema } from 'mongoose';
import type { IndexDefinition, IndexOptions, Model, SchemaDefinition } from 'mongoose';

/** Selects rows in every collection at once: all of some courses', or some students' among them. */
export interface Owner {
  courseKeys: string[];
  studentId?: string | { $in: string[] };
}

/**
 * A collection of one course's data. Rows carry `courseKey`, and `studentId` where they are about
 * a student, which is all that export and erasure need to find them.
 */
export function courseCollection<Row extends { courseKey: string }>(
  name: string,
  fields: SchemaDefinition,
  indexes: [IndexDefinition, IndexOptions?][] = [],
): Model<Row> {
  const definition = { courseKey: { type: String, required: true, index: true }, ...fields };
  // Left to infer the row's type from `fields`, tsc runs out of memory.
  const schema = new Schema<Row>(definition as never, { versionKey: false, minimize: false });
  for (const [keys, options] of indexes) schema.index(keys, options);
  return mongoose.model<Row>(name, schema, name);
}

// Asks the database rather than the loaded models, so that no collection can be overlooked.
async function everyCollection(): Promise<mongoose.Collection[]> {
  const { connection } = mongoose;
  return (await connection.listCollections())
    .filter(({ name }) => !name.startsWith('system.'))
    .map(({ name }) => connection.collection(name));
}

function filterFor({ courseKeys, studentId }: Owner): object {
  return { courseKey: { $in: courseKeys }, ...(studentId !== undefined && { studentId }) };
}

export async function deleteOwnedRows(owner: Owner): Promise<void> {
  for (const collection of await everyCollection()) await collection.deleteMany(filterFor(owner));
}

/** The owner's rows by collection name. */
export async function findOwnedRows(
  owner: Owner,
  except: string[],
): Promise<Record<string, object[]>> {
  const found: Record<string, object[]> = {};
  for (const collection of await everyCollection()) {
    if (except.includes(collection.name)) continue;
    const rows = await collection
      .find(filterFor(owner), { projection: { _id: 0, courseKey: 0 } })
      .toArray();
    if (rows.length > 0) found[collection.name] = rows;
  }
  return found;
}
