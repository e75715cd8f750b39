import { inspect } from 'node:util';
import mongoose from 'mongoose';
import type { Campus } from '../support/stack.ts';

/** Every document that mentions the course's key, as one string. It uses none of Kith's filters. */
export async function everythingHeld(courseKey: string) {
  const found = [];
  for (const { name } of await mongoose.connection.listCollections()) {
    const rows = await mongoose.connection.collection(name).find().toArray();
    found.push(...rows.filter((row) => JSON.stringify(row).includes(`"${courseKey}"`)));
  }
  const whole = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };
  return inspect(found, whole);
}

export const launchAdmin = (campus: Campus) =>
  campus.launch(campus.cast.admin, { placement: 'account_navigation' });

export const messagesTitled = ({ world }, subject: RegExp) =>
  world.conversations.filter((each) => subject.test(each.subject));
