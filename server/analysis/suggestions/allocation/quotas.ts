import { min, range, rollup } from 'd3-array';
import {
  ATTENTION_REWARDS,
  CARD_COUNT,
  DUE_PROMPT_REWARDS,
  LARGEST_USUAL_AUDIENCE,
  PLACES_FOR_ATTENTION,
} from '../thresholds.ts';
import type { Offer, Quota } from './assignment.ts';
import type { KeptCards } from './kept-cards.ts';
import type { ThreadTraits } from './needs.ts';

/** All threads have one limit, and those that need attention are rewarded all the way up to it. */
export function threadQuotas(
  threads: ThreadTraits[],
  offers: Offer[],
  students: number,
  kept: KeptCards | null,
): Quota[] {
  const limit = kept?.audienceLimit ?? audienceLimit(threads, offers, students);
  const { most, least } = ATTENTION_REWARDS;
  const further = range(limit).map((place) => most - ((most - least) * place) / limit);
  return threads.map(({ needs, rewards }, index) => {
    const all = needs === 'attention' ? [...rewards, ...further].slice(0, limit) : rewards;
    if (!kept) return { capacity: limit, rewards: all };
    // What the kept cards have left.
    const { audiences } = kept;
    const capacity = limit - audiences.all[index]!;
    return { capacity, rewards: all.slice(audiences.meetingNeed[index]) };
  });
}

function audienceLimit(threads: ThreadTraits[], offers: Offer[], students: number): number {
  const evenShare = (among: Offer[]): number =>
    Math.ceil(
      (CARD_COUNT * students) / Math.max(1, new Set(among.map(({ thread }) => thread)).size),
    );
  const share = evenShare(offers);
  const due = offers.filter(({ meetsStudentNeed }) => meetsStudentNeed);
  const spread = due.length > 0 ? 2 * evenShare(due) : Math.max(LARGEST_USUAL_AUDIENCE, 2 * share);

  // No thread should outdo a neglected one, as long as that leaves cards for everyone.
  const readers = rollup(
    offers.filter((offer) => offer.meetsThreadNeed && threads[offer.thread]!.needs === 'attention'),
    ({ length }) => length,
    ({ thread }) => thread,
  );
  const reachable = Math.min(
    min(readers.values()) ?? Infinity,
    Math.floor((PLACES_FOR_ATTENTION * students) / Math.max(1, readers.size)),
  );
  const fair = Math.max(reachable, share, DUE_PROMPT_REWARDS.length);
  return Math.max(2, Math.min(Math.ceil(students / 2), spread, fair));
}
