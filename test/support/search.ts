import mongoose from 'mongoose';

/** The collections in which any document holds this text, whoever it belongs to. */
export async function holdersOf(marker: string) {
  const holders = [];
  for (const { name } of await mongoose.connection.listCollections()) {
    const rows = await mongoose.connection.collection(name).find().toArray();
    if (JSON.stringify(rows).toLowerCase().includes(marker.toLowerCase())) holders.push(name);
  }
  return holders.sort();
}
