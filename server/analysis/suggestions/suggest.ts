import { sort } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Topic } from '../../course/record.ts';
import type { Attention } from '../flags/types.ts';
import { assign } from './allocation/assignment.ts';
import { offerContextOf } from './cards/eligibility.ts';
import { DUE_PROMPT_NEEDS } from './allocation/needs.ts';
import type { ThreadOffer } from './allocation/offers.ts';
import { promptCards } from './cards/prompts.ts';
import type { RankingModel } from './ranking/model.ts';
import { drawUpShortlists } from './allocation/shortlists.ts';
import type { Shortlist } from './allocation/shortlists.ts';
import { CARD_COUNT, SPARE_COUNT } from './types.ts';
import type { Profiles, StudentSuggestions, Suggestion, Suggestions } from './types.ts';

/** When threads are few, everyone gets one before anyone gets two. */
const FIRST_CARD_REWARD = 2;
const BIG_AUDIENCE = 100;

type Hand = Shortlist & { before: Topic[]; after: Topic[]; places: number };

/** Relevance, then the constraints, for every enrolled student. */
export function suggestThreads(
  course: Course,
  model: RankingModel,
  known: Profiles & { attention: Attention },
): Suggestions {
  const suggestions: Suggestions = new Map(
    studentsOf(course).map(({ id }) => [id, { relevant: [], suggested: [] }]),
  );
  if (!course.settings.suggestions) return suggestions;

  const given = offerContextOf(course);
  const { shortlists, conditions } = drawUpShortlists(given, model, known);
  const hands = shortlists.map((shortlist) => withPrompts(course, shortlist));
  const offers = hands.flatMap((hand) => hand.offers);
  const capacity = audienceLimit(hands.length, new Set(offers.map(({ thread }) => thread)).size);
  const chosen = assign({
    students: hands.map(({ places, agenda }) => ({
      capacity: places,
      needs: agenda.due.length > 0 ? DUE_PROMPT_NEEDS : [],
    })),
    threads: conditions.map(({ needs }) => ({ capacity, needs })),
    offers,
    firstOfferReward: FIRST_CARD_REWARD,
  });
  for (const hand of hands) suggestions.set(hand.studentId, layOut(hand, chosen));
  return suggestions;
}

/** Half the class at most. In a big class it is less, as long as that leaves cards for everyone. */
function audienceLimit(students: number, threads: number): number {
  const twiceItsShare = Math.ceil((2 * CARD_COUNT * students) / Math.max(1, threads));
  return Math.max(2, Math.min(Math.ceil(students / 2), Math.max(BIG_AUDIENCE, twiceItsShare)));
}

function withPrompts(course: Course, shortlist: Shortlist): Hand {
  const { studentId, agenda, offers } = shortlist;
  const hasDueThreads = offers.some(({ meetsStudentNeed }) => meetsStudentNeed);
  const { before, after } = promptCards(course, studentId, agenda, hasDueThreads);
  return { ...shortlist, before, after, places: CARD_COUNT - before.length };
}

function layOut(hand: Hand, chosen: Set<ThreadOffer>): StudentSuggestions {
  const { relevant, offers, before, after, places } = hand;
  const dueFirst = sort(offers, ({ meetsStudentNeed }) => !meetsStudentNeed);
  const cards = dueFirst.filter((offer) => chosen.has(offer));
  // With a place left empty, whatever was passed over is full, and a spare would show at once.
  const spares = cards.length < places ? [] : dueFirst.filter((offer) => !chosen.has(offer));

  const forPrompt = (topic: Topic): Suggestion => ({
    target: { kind: 'prompt', id: topic.id },
  });
  const forThread = ({ room: { id }, affinity }: ThreadOffer): Suggestion => ({
    target: { kind: 'thread', id },
    ...(affinity && { affinity }),
  });
  return {
    relevant,
    suggested: [
      ...before.map(forPrompt),
      ...cards.map(forThread),
      ...after.map(forPrompt),
      ...spares.slice(0, SPARE_COUNT).map(forThread),
    ],
  };
}
