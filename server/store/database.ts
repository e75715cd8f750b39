import mongoose from 'mongoose';
import type { ConnectOptions } from 'mongoose';
import { UserError } from '../system/user-error.ts';
import { checkFormat, migrate } from './migrations.ts';

mongoose.set('runValidators', true);

let openUri = '';

async function connect(uri: string, options: ConnectOptions = {}): Promise<void> {
  try {
    // Majority writes: what a user was told is saved survives the loss of the primary.
    await mongoose.connect(uri, { writeConcern: { w: 'majority' }, ...options });
  } catch (cause) {
    throw new UserError('MongoDB cannot be reached. Check MONGODB_URI and that the server runs.', {
      cause,
    });
  }
  openUri = uri;
}

/** Connects, and refuses a database of another format unless told to migrate an older one. */
export async function openDatabase(uri: string, { upgrade = false } = {}): Promise<void> {
  await connect(uri);
  // Unique indexes guard launches and messages, so they must exist before the first request.
  await Promise.all(Object.values(mongoose.models).map((model) => model.init()));
  try {
    await (upgrade ? migrate() : checkFormat());
  } catch (error) {
    await closeDatabase();
    throw error;
  }
}

/** For a process whose parent has opened the database, and so has checked it. */
export async function joinDatabase(uri: string): Promise<void> {
  if (openUri !== uri) await connect(uri, { autoCreate: false, autoIndex: false });
}

export function databaseUri(): string {
  return openUri;
}

export function closeDatabase(): Promise<void> {
  return mongoose.disconnect();
}
