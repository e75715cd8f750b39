import mongoose from 'mongoose';
import { date, schemaOf, text } from './fields.ts';
import { LOCK } from './jobs.ts';

const Workers = mongoose.model(
  'workers',
  schemaOf<{ name: string; seenAt: Date }>({ name: text, seenAt: date }).index(
    { seenAt: 1 },
    { expires: '1h' },
  ),
  'workers',
);

export async function noteWorkerAlive(name: string): Promise<void> {
  await Workers.updateOne({ name }, { seenAt: new Date() }, { upsert: true });
}

export async function forgetWorker(name: string): Promise<void> {
  await Workers.deleteMany({ name });
}

export async function isAnyWorkerAlive(): Promise<boolean> {
  return (await Workers.exists({ seenAt: { $gt: new Date(Date.now() - LOCK) } })) !== null;
}
