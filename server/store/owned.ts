import mongoose from 'mongoose';
import type { IndexDefinition, IndexOptions, Model } from 'mongoose';
import type { Merge } from '../course/merges.ts';
import { batched } from './batched.ts';
import { schemaOf, text } from './fields.ts';
import type { Fields } from './fields.ts';
import { findTogether } from './together.ts';

/** Starts the name of each collection that Kith can read or compute again. */
export const REBUILDABLE = 'rebuildable.';

/** Selects rows in every collection at once: all of some courses', or some students' among them. */
export interface Owner {
  courseKeys: string[];
  studentId?: string | { $in: string[] };
}

/**
 * A collection of one course's data. Rows carry `courseKey`, and `studentId` where they are about
 * a student, which is all that export and erasure need to find them. Rebuildable rows have no
 * `studentId`: they leave only by a new publication.
 */
export function courseCollection<Row extends { courseKey: string }>(
  name: string,
  fields: Fields<Omit<Row, 'courseKey'>>,
  indexes: [IndexDefinition, IndexOptions?][],
): Model<Row> {
  const schema = schemaOf<Row>({ courseKey: text, ...fields } as Fields<Row>);
  for (const [keys, options] of indexes) schema.index(keys, options);
  // The server checks bulk writes against the same schema, far quicker than mongoose could.
  const validator = { $jsonSchema: schema.toJSONSchema({ useBsonType: true }) };
  return mongoose.model<Row>(name, schema.set('collectionOptions', { validator }), name);
}

export function isDuplicateKey(error: unknown): boolean {
  return error instanceof mongoose.mongo.MongoServerError && error.code === 11000;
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
  for (const collection of await everyCollection()) {
    if (owner.studentId !== undefined && collection.name.startsWith(REBUILDABLE)) continue;
    await collection.deleteMany(filterFor(owner));
  }
}

/** The names under which rows hold a user's id. */
const USER_FIELDS = ['studentId', 'staffId', 'senderId', 'assigneeId'];

/** Gives one user's entered and observed rows to another. Where both have a row, that one's stays. */
export async function moveOwnedRows(
  courseKey: string,
  { fromId, intoId }: Merge,
  except: string[],
): Promise<void> {
  for (const collection of await everyCollection()) {
    if (except.includes(collection.name) || collection.name.startsWith(REBUILDABLE)) continue;
    const theirs = { courseKey, $or: USER_FIELDS.map((name) => ({ [name]: fromId })) };
    for (const row of await collection.find(theirs).toArray()) {
      const names = USER_FIELDS.filter((name) => row[name] === fromId);
      const moved = Object.fromEntries(names.map((name) => [name, intoId]));
      await collection.updateOne({ _id: row._id }, { $set: moved }).catch((error: unknown) => {
        if (!isDuplicateKey(error)) throw error;
        return collection.deleteOne({ _id: row._id });
      });
    }
  }
}

/** The owner's entered and observed rows, by collection name. */
export async function findOwnedRows(
  owner: Owner,
  except: string[],
): Promise<Record<string, object[]>> {
  const found: Record<string, object[]> = {};
  for (const collection of await everyCollection()) {
    if (except.includes(collection.name) || collection.name.startsWith(REBUILDABLE)) continue;
    const rows = await collection
      .find(filterFor(owner), { projection: { _id: 0, courseKey: 0 } })
      .toArray();
    if (rows.length > 0) found[collection.name] = rows;
  }
  return found;
}

/** The courses in which any of the named collections has a row of the owner's. */
export async function courseKeysOwning(owner: Owner, names: string[]): Promise<string[]> {
  const keys = names.map((name) =>
    mongoose.connection.collection(name).distinct('courseKey', filterFor(owner)),
  );
  return (await Promise.all(keys)).flat() as string[];
}

/** Reads the rows of some students of a course, in one query with whoever else is asking. */
export function studentRows<Row extends { studentId: string }>(
  model: Model<Row>,
): (courseKey: string, studentIds: string[]) => Promise<Row[]> {
  const find = batched((courseKey, studentIds: string[]) =>
    findTogether<Row>(model, { courseKey, studentId: { $in: [...new Set(studentIds)] } }),
  );
  return async (courseKey, studentIds) => {
    const own = new Set(studentIds);
    return (await find(courseKey, studentIds)).filter(({ studentId }) => own.has(studentId));
  };
}
