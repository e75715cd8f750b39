import mongoose from 'mongoose';
import { findOwnedRows } from '../../server/store/owned.ts';
import { readBlob } from '../../server/store/generations.ts';
import { inspect } from 'node:util';

/** Everything stored under a course as one string, its blobs unpacked. */
export async function everythingHeld(courseKey: string) {
  const blobIds = await mongoose.connection.collection('parts').distinct('blobId', { courseKey });
  const blobs = await Promise.all(blobIds.map((id) => readBlob(id)));
  const rows = await findOwnedRows({ courseKeys: [courseKey] }, ['parts']);
  return inspect([blobs, rows], {
    depth: null,
    maxArrayLength: null,
    maxStringLength: null,
    breakLength: Infinity,
  });
}

export const launchAdmin = (campus) =>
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
