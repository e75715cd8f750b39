import { setTimeout as sleep } from 'node:timers/promises';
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

export async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(50))
    if (Date.now() > deadline) throw new Error(`Never came true: ${holds}`);
}

export const launchAdmin = (campus: Campus) =>
  campus.launch(campus.cast.admin, { placement: 'account_navigation' });

/** The fields that a browser would post from a form as it is drawn. */
export function fieldsOf(page, action: string) {
  const fields = new URLSearchParams();
  for (const input of page.document.querySelectorAll(`form[action="${action}"] input`)) {
    if (input.type !== 'checkbox' || input.hasAttribute('checked'))
      fields.append(input.name, input.value ?? '');
  }
  return fields;
}

export const messagesTitled = ({ world }, subject: RegExp) =>
  world.conversations.filter((each) => subject.test(each.subject));
