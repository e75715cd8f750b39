import mongoose from 'mongoose';
import { UserError } from '../system/user-error.ts';
import { checkFormat, migrate } from './migrations.ts';

/** Connects, and refuses a database of another format unless told to migrate an older one. */
export async function openDatabase(uri: string, { upgrade = false } = {}): Promise<void> {
  try {
    // Majority writes: what a user was told is saved survives the loss of the primary.
    await mongoose.connect(uri, { writeConcern: { w: 'majority' } });
  } catch (cause) {
    throw new UserError('MongoDB cannot be reached. Check MONGODB_URI and that the server runs.', {
      cause,
    });
  }
  // Unique indexes guard launches and messages, so they must exist before the first request.
  await Promise.all(Object.values(mongoose.models).map((model) => model.init()));
  try {
    await (upgrade ? migrate() : checkFormat());
  } catch (error) {
    await closeDatabase();
    throw error;
  }
}

export function closeDatabase(): Promise<void> {
  return mongoose.disconnect();
}
