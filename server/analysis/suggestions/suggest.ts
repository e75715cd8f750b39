import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Topic } from '../../course/record.ts';
import type { Attention } from '../flags/types.ts';
import { assign } from './allocation/assignment.ts';
import type { ThreadOffer } from './allocation/offers.ts';
import { threadQuotas } from './allocation/quotas.ts';
import { shortlistsOf } from './allocation/shortlists.ts';
import type { Shortlist } from './allocation/shortlists.ts';
import { promptCards } from './cards/prompts.ts';
import type { SubjectFinder } from './cards/subjects.ts';
import { promptSuggestion, threadSuggestion } from './cards/suggestion.ts';
import type { RankingModel } from './ranking/model.ts';
import { CARD_COUNT, DUE_PROMPT_REWARDS, FIRST_CARD_REWARD, SPARE_COUNT } from './thresholds.ts';
import type { Profiles, Suggestion, Suggestions } from './types.ts';

/** A shortlist, with the prompts that go before and after its threads, and the places left. */
type CardPlan = Shortlist & { before: Topic[]; after: Topic[]; places: number };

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

  const { shortlists, threads, subjectOf } = shortlistsOf(course, model, known);
  const plans = shortlists.map((shortlist) => withPrompts(course, shortlist));
  const offers = plans.flatMap((plan) => plan.offers);
  const chosen = assign({
    students: plans.map(({ places, prompts }) => ({
      capacity: places,
      rewards: prompts.due.length > 0 ? DUE_PROMPT_REWARDS : [],
    })),
    threads: threadQuotas(threads, offers, plans.length),
    offers,
    firstOfferReward: FIRST_CARD_REWARD,
  });
  for (const plan of plans) {
    suggestions.set(plan.studentId, {
      relevant: plan.relevant,
      suggested: inOrder(course, plan, chosen, subjectOf),
    });
  }
  return suggestions;
}

function withPrompts(course: Course, shortlist: Shortlist): CardPlan {
  const { studentId, prompts, offers } = shortlist;
  const hasDueThreads = offers.some(({ meetsStudentNeed }) => meetsStudentNeed);
  const { before, after } = promptCards(course, studentId, prompts, hasDueThreads);
  return { ...shortlist, before, after, places: CARD_COUNT - before.length };
}

function inOrder(
  course: Course,
  { studentId, offers, before, after, places }: CardPlan,
  chosen: Set<ThreadOffer>,
  subjectOf: SubjectFinder,
): Suggestion[] {
  const dueFirst = offers.toSorted(
    (a, b) => Number(b.meetsStudentNeed) - Number(a.meetsStudentNeed),
  );
  const cards = dueFirst.filter((offer) => chosen.has(offer));
  // With a place left empty, whatever was passed over is full, and a spare would show at once.
  const spares = cards.length < places ? [] : dueFirst.filter((offer) => !chosen.has(offer));

  const forPrompt = (topic: Topic): Suggestion => promptSuggestion(course, studentId, topic);
  const forThread = ({ candidate, isCloseToGoal, terms }: ThreadOffer): Suggestion => {
    const shared = terms.length > 0 ? subjectOf(candidate, terms) : undefined;
    const subject = shared ?? subjectOf(candidate);
    const affinity = isCloseToGoal ? 'goal' : shared && ('writing' as const);
    return {
      ...threadSuggestion(course, studentId, candidate.thread.id),
      ...(affinity && { affinity }),
      ...(subject && { subject }),
    };
  };
  return [
    ...before.map(forPrompt),
    ...cards.map(forThread),
    ...after.map(forPrompt),
    ...spares.slice(0, SPARE_COUNT).map(forThread),
  ];
}
