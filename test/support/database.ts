import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from '@jest/globals';
import mongoose from 'mongoose';
import { withDatabase } from '../../server/demo/mongodb.ts';
import { closeDatabase, openDatabase } from '../../server/store/database.ts';

function freshDatabaseUri() {
  return withDatabase(process.env.TEST_MONGODB_URI!, `kith-test-${randomUUID()}`);
}

/** Gives the test file an open database of its own. */
export function useDatabase() {
  const uri = freshDatabaseUri();
  beforeAll(() => openDatabase(uri));
  afterAll(async () => {
    await mongoose.connection.dropDatabase();
    await closeDatabase();
  });
  return uri;
}
