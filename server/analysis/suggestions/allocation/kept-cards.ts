// Between rankings of the whole class, most students keep their cards. This decides who does not.
import { max } from 'd3-array';
import type { Id } from '../../../course/record.ts';
import { listsByGroup, roundRobin } from '../group-lists.ts';
import type { ForumThread } from '../ranking/forum.ts';
import {
  CARD_COUNT,
  FEWEST_THREADS_WITH_ROOM,
  LEAST_SHARE_KEPT,
  PLACES_FOR_ATTENTION,
} from '../thresholds.ts';
import type { StudentSuggestions } from '../types.ts';
import type { BasisFinder } from './basis.ts';
import { isAllowed, meetsNeed, needsAnswer } from './needs.ts';
import type { CardReader, Situation } from './situation.ts';

/** How many students have each thread on a card, by the thread's index. */
export interface Audiences {
  all: Int32Array;
  meetingNeed: Int32Array;
}

export interface KeptCards {
  lists: Map<CardReader, StudentSuggestions>;
  /** Of those lists. */
  audiences: Audiences;
  /** The largest audience of the earlier cards, which no thread may pass. */
  audienceLimit: number;
  /** For each other student: the cards that they had, and the waiting posts handed to them. */
  reserved: Map<CardReader, ForumThread[]>;
}

/** Null where so few would keep their cards that the whole class is better ranked. */
export function keepCards(
  situation: Situation,
  earlier: ReadonlyMap<Id, StudentSuggestions>,
  basisOf: BasisFinder,
): KeptCards | null {
  const { forum, readers, threads, filterFor } = situation;
  const lists: KeptCards['lists'] = new Map();
  const cards = new Map<CardReader, ForumThread[]>();
  for (const reader of readers) {
    const list = earlier.get(reader.student.id) ?? { relevant: [], suggested: [] };
    const mayJoin = filterFor(reader.student);
    const ifOpen = (id: Id): ForumThread | null => {
      const thread = forum.threadsById.get(id);
      return thread && mayJoin(thread) ? thread : null;
    };
    // Undefined for a prompt, and null for a thread that can no longer be offered.
    const offered = list.suggested.map(({ target }) => {
      const thread = target.kind === 'thread' ? ifOpen(target.id) : undefined;
      return thread && (isAllowed(thread, threads, reader.traits) ? thread : null);
    });
    cards.set(
      reader,
      offered.slice(0, CARD_COUNT).filter((thread) => !!thread),
    );
    const stands = !offered.includes(null) && list.relevant.every(ifOpen);
    if (stands && list.basis === basisOf(reader, list.suggested)) lists.set(reader, list);
  }
  const ranked = (): CardReader[] => readers.filter((reader) => !lists.has(reader));
  const isEnough = (): boolean => lists.size > LEAST_SHARE_KEPT * readers.length;
  if (!isEnough()) return null;

  const before = audiencesOf(situation, readers, cards);
  const audienceLimit = Math.max(2, max(before.all) ?? 0);
  const handOut = waitingPostsInTurn(situation, before, audienceLimit);
  const handed = new Map<CardReader, ForumThread[]>();
  // Those who are ranked anyway come first, so that as few others as possible are.
  for (const reader of readers.toSorted((a, b) => Number(lists.has(a)) - Number(lists.has(b)))) {
    handed.set(reader, handOut(reader, cards.get(reader)!));
    if (handed.get(reader)!.length > 0) lists.delete(reader);
  }
  // Where a due prompt has few places, as in a group, kept cards would hold them against a newcomer.
  const contested = new Set(
    [...new Set(ranked().flatMap(({ prompts }) => prompts.due))].filter((topic) => {
      const own = situation.offerableByTopic.get(topic) ?? [];
      const free = own.filter(({ index }) => before.all[index]! < audienceLimit);
      return free.length < own.length && free.length < FEWEST_THREADS_WITH_ROOM;
    }),
  );
  for (const reader of readers)
    if (reader.prompts.due.some((topic) => contested.has(topic))) lists.delete(reader);
  if (!isEnough()) return null;

  const reserved = new Map(
    ranked().map((reader) => [reader, [...cards.get(reader)!, ...handed.get(reader)!]]),
  );
  return { lists, audiences: audiencesOf(situation, lists.keys(), cards), audienceLimit, reserved };
}

function audiencesOf(
  { threads }: Situation,
  readers: Iterable<CardReader>,
  cards: Map<CardReader, ForumThread[]>,
): Audiences {
  const [all, meetingNeed] = [new Int32Array(threads.length), new Int32Array(threads.length)];
  for (const reader of readers) {
    for (const thread of cards.get(reader)!) {
      all[thread.index]!++;
      if (wouldMeetNeed(reader, thread, threads)) meetingNeed[thread.index]!++;
    }
  }
  return { all, meetingNeed };
}

/** Hands out the waiting posts that have no answerer, and the neglected ones that have too few. */
function waitingPostsInTurn(
  { forum, threads, offerable, filterFor }: Situation,
  { all, meetingNeed }: Audiences,
  audienceLimit: number,
): (reader: CardReader, cards: ForumThread[]) => ForumThread[] {
  const lacking = threads.map((traits, index) => {
    if (traits.needs === 'attention') return audienceLimit - all[index]!;
    return needsAnswer(traits) && meetingNeed[index] === 0 ? traits.rewards.length : 0;
  });
  const waiting = offerable.filter(({ index }) => lacking[index]! > 0);
  const listsFor = listsByGroup(forum.course, waiting, ({ topic }) => topic);
  const searchInTurn = roundRobin<ForumThread>();

  return (reader, cards) => {
    const { student, traits, prompts } = reader;
    // A place is not free if a waiting post has no other answerer.
    const relying = cards.filter(
      ({ index, topic }) =>
        needsAnswer(threads[index]!) && meetingNeed[index] === 1 && !prompts.due.includes(topic),
    );
    const handed: ForumThread[] = [];
    const mayJoin = filterFor(student);
    const take = (thread: ForumThread): boolean => {
      const fits =
        lacking[thread.index]! > 0 &&
        wouldMeetNeed(reader, thread, threads) &&
        isAllowed(thread, threads, traits) &&
        mayJoin(thread) &&
        !cards.includes(thread);
      if (!fits) return false;
      lacking[thread.index]!--;
      handed.push(thread);
      return true;
    };
    const places = Math.max(1, PLACES_FOR_ATTENTION - relying.length);
    for (const list of listsFor(student.id)) searchInTurn(list, places, take);
    return handed;
  };
}

function wouldMeetNeed(
  { traits, prompts }: CardReader,
  { index, topic }: ForumThread,
  threads: Situation['threads'],
): boolean {
  return meetsNeed(threads[index]!, traits, prompts.due.includes(topic));
}
