import mongoose from 'mongoose';

/** Every document, by collection. */
export async function dumpDatabase() {
  const collections = {};
  for (const { name } of await mongoose.connection.listCollections())
    collections[name] = await mongoose.connection.collection(name).find().sort('_id').toArray();
  return collections;
}

/** Leaves these documents and no others. */
export async function restoreDatabase(collections) {
  for (const { name } of await mongoose.connection.listCollections())
    await mongoose.connection.collection(name).deleteMany({});
  for (const [name, rows] of Object.entries(collections))
    if (rows.length > 0)
      await mongoose.connection
        .collection(name)
        .insertMany(rows, { bypassDocumentValidation: true });
}
