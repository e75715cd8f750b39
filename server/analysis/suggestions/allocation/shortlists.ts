import { group } from 'd3-array';
import type { Id } from '../../../course/record.ts';
import { topOf } from '../../maths/top.ts';
import { listsByGroup, roundRobin } from '../group-lists.ts';
import { candidateRowsIn } from '../ranking/candidate-rows.ts';
import type { ThreadFilter } from '../ranking/candidates.ts';
import { Factorisation } from '../ranking/factorisation.ts';
import type { ForumThread } from '../ranking/forum.ts';
import { probabilitiesOf } from '../ranking/listwise.ts';
import type { RankingModel } from '../ranking/model.ts';
import { CANDIDATES, CANDIDATES_FOR_NEEDS, RELEVANT_COUNT } from '../thresholds.ts';
import type { Profiles } from '../types.ts';
import type { KeptCards } from './kept-cards.ts';
import { meetsNeed } from './needs.ts';
import { offersFor } from './offers.ts';
import type { ThreadOffer } from './offers.ts';
import type { CardReader, Situation } from './situation.ts';

/** One student's side of the problem, before the constraints. */
export interface Shortlist {
  reader: CardReader;
  /** Both have the best first. */
  relevant: Id[];
  offers: ThreadOffer[];
}

/** A shortlist for each student who does not keep their cards. */
export function shortlistsOf(
  { forum, readers, duePrompts, threads, offerable, offerableByTopic, filterFor }: Situation,
  model: RankingModel,
  known: Profiles,
  kept: KeptCards | null,
): Shortlist[] {
  const { course } = forum;
  const ranked = readers.filter((reader) => !kept?.lists.has(reader));
  if (ranked.length === 0) return [];
  const hasRoom = ({ index }: ForumThread): boolean =>
    !kept || kept.audiences.all[index]! < kept.audienceLimit;
  const inNeed = (['attention', 'answerer', 'role model'] as const).map((need) => {
    const needing = offerable.filter(({ index }) => {
      const { needs, rewards } = threads[index]!;
      const met = kept?.audiences.meetingNeed[index] ?? 0;
      return needs === need && (need === 'attention' || met < rewards.length);
    });
    return { need, listsFor: listsByGroup(course, needing, ({ topic }) => topic) };
  });
  // The latest of each audience, about one for each student.
  const earlier = group(
    offerable.filter(
      ({ index, topic }) =>
        topic.kind === 'prompt' && !duePrompts.has(topic) && !threads[index]!.stale,
    ),
    ({ topic }) => topic.group?.id,
  );
  const ofEarlierPrompts = listsByGroup(
    course,
    [...earlier.values()].flatMap((list) => list.slice(-readers.length)),
    ({ topic }) => topic,
  );
  const searchInTurn = roundRobin<ForumThread>();
  const rowsFor = candidateRowsIn(forum, known, new Factorisation(forum, known, model.factors));

  return ranked.map((reader, index): Shortlist => {
    const { student, traits } = reader;
    const { due } = reader.prompts;
    const mayJoin = filterFor(student);
    const reserved = new Set(kept?.reserved.get(reader));
    const reserve: ThreadFilter = (thread) =>
      hasRoom(thread) && mayJoin(thread) && !!reserved.add(thread);
    const reserveForNeed: ThreadFilter = (thread) =>
      meetsNeed(threads[thread.index]!, traits, due.includes(thread.topic)) && reserve(thread);
    const reserveStranger: ThreadFilter = (thread) =>
      !!thread.opener && !student.ties.has(thread.opener) && reserve(thread);
    for (const topic of due)
      searchInTurn(offerableByTopic.get(topic) ?? [], CANDIDATES_FOR_NEEDS.due, reserve);
    for (const { need, listsFor } of inNeed) {
      for (const list of listsFor(student.id))
        searchInTurn(list, CANDIDATES_FOR_NEEDS[need], reserveForNeed);
    }
    for (const list of ofEarlierPrompts(student.id))
      searchInTurn(list, CANDIDATES_FOR_NEEDS.earlier, reserveStranger);

    const {
      ofStudent: features,
      candidates,
      rows,
    } = rowsFor(
      student,
      mayJoin,
      [...reserved],
      CANDIDATES[due.length > 0 ? 'promptDue' : 'usual'],
    );
    probabilitiesOf(model.blend, rows).forEach((probability, row) => {
      candidates[row]!.relevance = probability;
    });
    return {
      reader,
      relevant: topOf(candidates, RELEVANT_COUNT, ({ relevance }) => relevance).map(
        ({ thread }) => thread.id,
      ),
      offers: offersFor(
        { index, traits, features, due, reserved },
        candidates.filter(({ thread }) => hasRoom(thread)),
        threads,
        course.asOf,
      ),
    };
  });
}
