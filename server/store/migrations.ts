import mongoose, { Schema } from 'mongoose';
import { UserError } from '../system/user-error.ts';
import { toFormat2 } from './to-format-2.ts';

/** Takes the database one format further. It may be interrupted, so it must be safe to repeat. */
export type Migration = (connection: mongoose.Connection) => Promise<void>;

/** The first entry takes format 1 to format 2, and so on. */
const MIGRATIONS: Migration[] = [toFormat2];

const Format = mongoose.model(
  'format',
  new Schema<{ _id: string; version: number }>({ _id: String, version: Number }),
  'format',
);

/** The stored format. A new database is stamped with `newest`, and a newer one is refused. */
async function storedFormat(newest: number): Promise<number> {
  const { version } = await Format.findByIdAndUpdate(
    'format',
    { $setOnInsert: { version: newest } },
    { upsert: true, returnDocument: 'after' },
  ).lean();
  if (version > newest) {
    throw new UserError(
      `The database has format ${version}, and this Kith knows only format ${newest}. Upgrade Kith, or restore a back-up.`,
    );
  }
  return version;
}

export async function checkFormat(migrations = MIGRATIONS): Promise<void> {
  const newest = migrations.length + 1;
  const version = await storedFormat(newest);
  if (version < newest) {
    throw new UserError(`The database has format ${version}, not ${newest}. Run \`kith migrate\`.`);
  }
}

export async function migrate(migrations = MIGRATIONS): Promise<void> {
  let version = await storedFormat(migrations.length + 1);
  for (const migration of migrations.slice(version - 1)) {
    await migration(mongoose.connection);
    version += 1;
    await Format.updateOne({ _id: 'format' }, { $max: { version } });
  }
}
