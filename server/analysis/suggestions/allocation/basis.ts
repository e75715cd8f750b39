// eslint-disable-next-line no-restricted-imports -- a checksum reads no data
import { crc32 } from 'node:zlib';
import { rollup } from 'd3-array';
import type { Post } from '../../../course/record.ts';
import type { Goals } from '../../goals/types.ts';
import { listsByGroup } from '../group-lists.ts';
import type { ForumThread } from '../ranking/forum.ts';
import {
  CARD_COUNT,
  DUE_PROMPT_REWARDS,
  POSTS_IN_INTERESTS,
  RANKING_PERIOD,
} from '../thresholds.ts';
import type { Suggestion } from '../types.ts';
import type { CardReader, Situation } from './situation.ts';

export type BasisFinder = (reader: CardReader, suggested: Suggestion[]) => number;

/** A checksum of what a student's cards rest on. They are ranked again once it differs. */
export function basisFinder(situation: Situation, goals: Goals): BasisFinder {
  const { forum, readers, offerable, offerableByTopic } = situation;
  const { asOf, settings, dismissals } = forum.course;
  const period = Math.floor(asOf / RANKING_PERIOD);
  const ofClass = crc32(JSON.stringify([period, readers.length, settings.excludedTopicIds]));
  const dismissed = rollup(
    dismissals,
    ({ length }) => length,
    ({ studentId }) => studentId,
  );
  const audiencesOf = listsByGroup(forum.course, offerable, ({ topic }) => topic);

  return ({ student, traits, prompts }, suggested) => {
    const threads = suggested.map(({ target }) =>
      target.kind === 'thread' ? forum.threadsById.get(target.id) : undefined,
    );
    const cards = threads.slice(0, CARD_COUNT);
    const dueCards = cards.filter((thread) => thread && prompts.due.includes(thread.topic));
    // A new thread matters at once to a student who has a place for it.
    const awaited = [
      ...(dueCards.length < DUE_PROMPT_REWARDS.length
        ? prompts.due.map((topic) => offerableByTopic.get(topic) ?? [])
        : []),
      ...(cards.length < CARD_COUNT || !cards.at(-1) ? audiencesOf(student.id) : []),
    ];
    const parts = [
      student.posts.length,
      student.posts.slice(-POSTS_IN_INTERESTS).map(versionOf),
      goals.get(student.id)?.notes.map(({ checksum }) => checksum),
      dismissed.get(student.id),
      [traits.active, traits.isolated, traits.onlyPartner?.id],
      prompts.due.map(({ id }) => id),
      prompts.locked.map(({ id }) => id),
      threads.map((thread) => thread && versionOf(thread.opening)),
      awaited.map(extentOf),
    ];
    return crc32(parts.join(';'), ofClass);
  };
}

/** An edit that keeps the length waits for the period's end. Results hold no words. */
function versionOf({ text }: Post): number {
  return text.length;
}

function extentOf(threads: ForumThread[]): string {
  return `${threads.length} ${threads.at(-1)?.id ?? ''}`;
}
