import mongoose from 'mongoose';

export default async function stopSharedMongo() {
  // A server that was started for the tests goes with its data.
  if (process.env.MONGODB_URI) {
    const connection = await mongoose.createConnection(process.env.MONGODB_URI).asPromise();
    for (const { name } of (await connection.listDatabases()).databases) {
      if (name.startsWith(process.env.TEST_DATABASE_PREFIX))
        await connection.useDb(name).dropDatabase();
    }
    await connection.close();
  }
  await globalThis.sharedMongo.stop();
}
