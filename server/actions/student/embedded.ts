// An embed names its discussion in three ways, since a course copy keeps the embed and changes every id.
import { hash } from 'node:crypto';
import { greatest } from 'd3-array';
import type { Discussion } from '../../course/discussions.ts';
import type { Topic } from '../../course/record.ts';
import { mediaText, wordsIn } from '../../course/text-parts.ts';

const OPENING_LENGTH = 200;

/** Blind to case and spacing, and to the embed itself, which the prompt gains afterwards. */
function digestOf(text: string): string {
  const words = wordsIn(text).toLowerCase().replace(/\s+/g, '').slice(0, OPENING_LENGTH);
  return words === '' ? '' : hash('sha256', words).slice(0, 12);
}

/** Only the title is known of a discussion that has not been saved yet. */
export function referenceTo({ id, title, text }: Pick<Topic, 'id' | 'title' | 'text'>): string {
  return [id, digestOf(title), digestOf(text)].join('-');
}

/** By id, or after a copy by its title, or if that has changed too, by how its prompt opens. */
export function discussionFor(
  discussions: Discussion[],
  reference: string,
): Discussion | undefined {
  const [id, title = '', opening = ''] = reference.split('-');
  const fitOf = ({ root }: Discussion): number =>
    8 * Number(root.id === id) +
    4 * Number(title !== '' && digestOf(root.title) === title) +
    2 * Number(opening !== '' && digestOf(root.text) === opening);
  return greatest(
    discussions.filter((discussion) => fitOf(discussion) > 0),
    (discussion) =>
      fitOf(discussion) + Number(discussion.root.text.includes(mediaText('embedded content'))),
  );
}
