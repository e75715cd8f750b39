import mongoose from 'mongoose';

const everyCollection = async () =>
  (await mongoose.connection.listCollections()).map(({ name }) =>
    mongoose.connection.collection(name),
  );

/** Every document, by collection. */
export async function dumpDatabase() {
  const copies = (await everyCollection()).map(async (collection) => [
    collection.name,
    await collection.find().sort('_id').toArray(),
  ]);
  return Object.fromEntries(await Promise.all(copies));
}

/** Leaves these documents and no others. */
export async function restoreDatabase(collections) {
  await Promise.all((await everyCollection()).map((collection) => collection.deleteMany({})));
  const filled = Object.entries(collections).filter(([, rows]) => rows.length > 0);
  await Promise.all(
    filled.map(([name, rows]) =>
      mongoose.connection.collection(name).insertMany(rows, { bypassDocumentValidation: true }),
    ),
  );
}
