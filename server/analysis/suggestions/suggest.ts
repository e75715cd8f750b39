import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id, Topic } from '../../course/record.ts';
import type { Attention } from '../flags/types.ts';
import { assign } from './allocation/assignment.ts';
import { basisFinder } from './allocation/basis.ts';
import { keepCards } from './allocation/kept-cards.ts';
import type { ThreadOffer } from './allocation/offers.ts';
import { threadQuotas } from './allocation/quotas.ts';
import { shortlistsOf } from './allocation/shortlists.ts';
import type { Shortlist } from './allocation/shortlists.ts';
import { situationOf } from './allocation/situation.ts';
import { promptCards } from './cards/prompts.ts';
import { subjectFinder } from './cards/subjects.ts';
import type { SubjectFinder } from './cards/subjects.ts';
import { promptSuggestion, threadSuggestion, upToDate } from './cards/suggestion.ts';
import type { RankingModel } from './ranking/model.ts';
import { CARD_COUNT, DUE_PROMPT_REWARDS, FIRST_CARD_REWARD, SPARE_COUNT } from './thresholds.ts';
import type { Profiles, StudentSuggestions, Suggestion, Suggestions } from './types.ts';

/** A shortlist, with the prompts that go before and after its threads, and the places left. */
type CardPlan = Shortlist & { before: Topic[]; after: Topic[]; places: number };

/**
 * Relevance, then the constraints, for every enrolled student. Given the `earlier` result of the
 * same model, it ranks only those whose cards no longer stand, and those whom a waiting post needs.
 */
export function suggestThreads(
  course: Course,
  model: RankingModel,
  known: Profiles & { attention: Pick<Attention, 'students'> },
  earlier?: ReadonlyMap<Id, StudentSuggestions>,
): Suggestions {
  const suggestions: Suggestions = new Map(
    studentsOf(course).map(({ id }) => [id, { relevant: [], suggested: [] }]),
  );
  if (!course.settings.suggestions) return suggestions;

  const situation = situationOf(course, known.goals, known.attention);
  const basisOf = basisFinder(situation, known.goals);
  const kept = earlier ? keepCards(situation, earlier, basisOf) : null;
  const shortlists = shortlistsOf(situation, model, known, kept);
  const plans = shortlists.map((shortlist) => withPrompts(course, shortlist));
  const offers = plans.flatMap((plan) => plan.offers);
  const chosen = assign({
    students: plans.map(({ places, reader }) => ({
      capacity: places,
      rewards: reader.prompts.due.length > 0 ? DUE_PROMPT_REWARDS : [],
    })),
    threads: threadQuotas(situation.threads, offers, plans.length, kept),
    offers,
    firstOfferReward: FIRST_CARD_REWARD,
  });
  const subjectOf = subjectFinder(situation.forum);
  for (const plan of plans) {
    const { reader, relevant } = plan;
    const suggested = inOrder(course, plan, chosen, subjectOf);
    suggestions.set(reader.student.id, { relevant, suggested, basis: basisOf(reader, suggested) });
  }
  for (const [{ student }, { relevant, suggested, basis }] of kept?.lists ?? []) {
    const current = suggested.map((each) => upToDate(course, student.id, each));
    suggestions.set(student.id, { relevant, suggested: current, basis });
  }
  return suggestions;
}

function withPrompts(course: Course, shortlist: Shortlist): CardPlan {
  const { reader, offers } = shortlist;
  const hasDueThreads = offers.some(({ meetsStudentNeed }) => meetsStudentNeed);
  const { before, after } = promptCards(course, reader.student.id, reader.prompts, hasDueThreads);
  return { ...shortlist, before, after, places: CARD_COUNT - before.length };
}

function inOrder(
  course: Course,
  { reader, offers, before, after, places }: CardPlan,
  chosen: Set<ThreadOffer>,
  subjectOf: SubjectFinder,
): Suggestion[] {
  const studentId = reader.student.id;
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
    return threadSuggestion(course, studentId, candidate.thread.id, { affinity, subject });
  };
  return [
    ...before.map(forPrompt),
    ...cards.map(forThread),
    ...after.map(forPrompt),
    ...spares.slice(0, SPARE_COUNT).map(forThread),
  ];
}
