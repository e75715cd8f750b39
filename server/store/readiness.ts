import mongoose from 'mongoose';
import { SECOND } from '../course/time.ts';

export async function isDatabaseReady(): Promise<boolean> {
  try {
    const reply = await mongoose.connection.db?.command(
      { ping: 1 },
      { signal: AbortSignal.timeout(2 * SECOND) },
    );
    return reply?.ok === 1;
  } catch {
    return false;
  }
}
