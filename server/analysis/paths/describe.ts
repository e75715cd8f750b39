import { maxIndex, sort, sum } from 'd3-array';
import type { Id } from '../../course/record.ts';
import { OFF_TOPIC } from './corpus.ts';
import type { ActiveWeek } from './corpus.ts';
import { DOCUMENT_TYPES } from './documents.ts';
import type { DocumentType } from './documents.ts';
import {
  FEWEST_WORDS_TO_NAME,
  MOST_USES_A_WEEK,
  TOP_DISCUSSIONS,
  TOP_WORDS,
  WORDS_IN_A_NAME,
} from './thresholds.ts';

const TYPE_NAMES: Record<DocumentType, string> = {
  opening: 'Short posts',
  reply: 'Short replies',
  'follow-up': 'Short follow-ups',
  'goal-note': 'Short goal notes',
  submission: 'Handing in work',
};

export interface StateDescription {
  /** Its most telling words, or its kind of activity if it has hardly any. */
  name: string;
  words: string[];
  /** The discussions that are most typical of it. */
  discussionIds: Id[];
  /** How many student-weeks are in it. */
  weeks: number;
}

/** Describes each state, given its weeks, by what many of them have and other weeks do not. */
export function describeStates(
  weeksByState: ActiveWeek[][],
  vocabulary: string[],
): StateDescription[] {
  const tellingWords = mostTelling(weeksByState, (week) => week.words);
  const tellingDiscussions = mostTelling(weeksByState, (week) => week.topicIds);
  const taken = new Set<string>();
  return weeksByState.map((weeks, state) => {
    const words = topWords(tellingWords[state]!, vocabulary);
    const wordy = sum(weeks, (week) => week.words.length) >= FEWEST_WORDS_TO_NAME * weeks.length;
    const fresh = words
      .filter((word) => !taken.has(word) && !/^[a-z]{2}$/.test(word))
      .slice(0, WORDS_IN_A_NAME);
    const commonest = maxIndex(DOCUMENT_TYPES, (_, type) => sum(weeks, (week) => week.types[type]));
    const plainName = TYPE_NAMES[DOCUMENT_TYPES[commonest]!];
    const name = fresh.length === 0 || (!wordy && !taken.has(plainName)) ? [plainName] : fresh;
    for (const part of name) taken.add(part);
    const discussionIds = tellingDiscussions[state]!.slice(0, TOP_DISCUSSIONS);
    return { name: name.join(', '), words, discussionIds, weeks: weeks.length };
  });
}

export function topWords(bestFirst: number[], vocabulary: string[]): string[] {
  return bestFirst
    .slice(0, TOP_WORDS + 1)
    .map((id) => vocabulary[id]!)
    .filter((word) => word !== OFF_TOPIC)
    .slice(0, TOP_WORDS);
}

/** For each state, the items that it has more than its share of, the most surprising first. */
function mostTelling<Item>(
  weeksByState: ActiveWeek[][],
  itemsOf: (week: ActiveWeek) => Iterable<Item>,
): Item[][] {
  const everywhere = new Map<Item, number>();
  const byState = weeksByState.map((weeks) => {
    const here = new Map<Item, number>();
    for (const week of weeks) {
      const uses = new Map<Item, number>();
      for (const item of itemsOf(week)) {
        if (add(uses, item, 1) <= MOST_USES_A_WEEK) add(here, item, 1);
      }
    }
    for (const [item, count] of here) add(everywhere, item, count);
    return here;
  });
  const total = sum(everywhere.values());
  return byState.map((here) => {
    const share = sum(here.values()) / total;
    const scored = [...here].map(([item, count]) => ({
      item,
      score: surprise(count, everywhere.get(item)!, share),
    }));
    return sort(
      scored.filter(({ score }) => score > 0),
      ({ score }) => -score,
    ).map(({ item }) => item);
  });
}

function add<Item>(counts: Map<Item, number>, item: Item, amount: number): number {
  const count = (counts.get(item) ?? 0) + amount;
  counts.set(item, count);
  return count;
}

/** The log likelihood ratio of seeing an item this often in a state with this share of all items. */
function surprise(here: number, everywhere: number, share: number): number {
  const expected = everywhere * share;
  if (here < 2 || here <= expected) return 0;
  const elsewhere = everywhere - here;
  const rest = elsewhere === 0 ? 0 : elsewhere * Math.log(elsewhere / (everywhere - expected));
  return here * Math.log(here / expected) + rest;
}
