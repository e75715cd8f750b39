import { group } from 'd3-array';
import { takesReplies } from '../../../course/audience.ts';
import type { Course } from '../../../course/course.ts';
import type { Id, Topic } from '../../../course/record.ts';
import type { Attention } from '../../flags/types.ts';
import { topOf } from '../../maths/top.ts';
import { offerAccess, offerContextOf } from '../cards/eligibility.ts';
import { pendingPromptsOf } from '../cards/prompts.ts';
import type { PendingPrompts } from '../cards/prompts.ts';
import { subjectFinder } from '../cards/subjects.ts';
import type { SubjectFinder } from '../cards/subjects.ts';
import { listsByGroup, roundRobin } from '../group-lists.ts';
import { candidateRowsIn } from '../ranking/candidate-rows.ts';
import type { ThreadFilter } from '../ranking/candidates.ts';
import { Factorisation } from '../ranking/factorisation.ts';
import { ForumReplay } from '../ranking/forum.ts';
import type { ForumStudent, ForumThread } from '../ranking/forum.ts';
import { probabilitiesOf } from '../ranking/listwise.ts';
import type { RankingModel } from '../ranking/model.ts';
import { SparseVector } from '../ranking/sparse-vector.ts';
import { CANDIDATES, CANDIDATES_FOR_NEEDS, RELEVANT_COUNT } from '../thresholds.ts';
import type { Profiles } from '../types.ts';
import { meetsNeed, studentTraitsOf, threadTraitsOf } from './needs.ts';
import type { ThreadTraits } from './needs.ts';
import { offersFor } from './offers.ts';
import type { ThreadOffer } from './offers.ts';

/** One student's side of the problem, before the constraints. */
export interface Shortlist {
  studentId: Id;
  prompts: PendingPrompts;
  /** Both have the best first. */
  relevant: Id[];
  offers: ThreadOffer[];
}

/** A shortlist for each student who takes part, and each thread's traits by its index. */
export function shortlistsOf(
  course: Course,
  model: RankingModel,
  known: Profiles & { attention: Attention },
): { shortlists: Shortlist[]; threads: ThreadTraits[]; subjectOf: SubjectFinder } {
  const context = offerContextOf(course);
  const forum = new ForumReplay(course).advanceTo(course.asOf);
  const students = studentTraitsOf(forum, known.goals, known.attention);
  const pending = Array.from(students.keys(), ({ id }) => pendingPromptsOf(context, id));
  const duePrompts = new Set(pending.flatMap(({ due }) => due));
  const threads = forum.threads.map((thread) =>
    threadTraitsOf(context, students, thread, duePrompts.has(thread.topic)),
  );

  const offerable = forum.threads.filter(
    ({ index, topic }) => threads[index]!.offerable && takesReplies(topic, course.asOf),
  );
  const byTopic = group(offerable, ({ topic }) => topic);
  const inNeed = (['attention', 'answerer', 'role model'] as const).map((need) => {
    const needing = offerable.filter(({ index }) => threads[index]!.needs === need);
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
    [...earlier.values()].flatMap((list) => list.slice(-students.size)),
    ({ topic }) => topic,
  );
  const searchInTurn = roundRobin<ForumThread>();
  const filterFor = threadFilters(forum, threads);
  const rowsFor = candidateRowsIn(forum, known, new Factorisation(forum, known, model.factors));

  const shortlists = Array.from(students, ([student, traits], index): Shortlist => {
    const prompts = pending[index]!;
    const { due } = prompts;
    const mayJoin = filterFor(student);
    const reserved = new Set<ForumThread>();
    const reserve: ThreadFilter = (thread) => mayJoin(thread) && !!reserved.add(thread);
    const reserveForNeed: ThreadFilter = (thread) =>
      meetsNeed(threads[thread.index]!, traits, due.includes(thread.topic)) && reserve(thread);
    const reserveStranger: ThreadFilter = (thread) =>
      !!thread.opener && !student.ties.has(thread.opener) && reserve(thread);
    for (const topic of due)
      searchInTurn(byTopic.get(topic) ?? [], CANDIDATES_FOR_NEEDS.due, reserve);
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
      studentId: student.id,
      prompts,
      relevant: topOf(candidates, RELEVANT_COUNT, ({ relevance }) => relevance).map(
        ({ thread }) => thread.id,
      ),
      offers: offersFor(
        { index, traits, features, due, reserved },
        candidates,
        threads,
        course.asOf,
      ),
    };
  });
  return { shortlists, threads, subjectOf: subjectFinder(forum) };
}

/** Tells which threads a student may be offered. Each filter holds until the next is asked for. */
function threadFilters(
  forum: ForumReplay,
  threads: ThreadTraits[],
): (student: ForumStudent) => ThreadFilter {
  const context = offerContextOf(forum.course);
  const dismissals = group(forum.course.dismissals, ({ studentId }) => studentId);
  const ruledOut = new SparseVector(threads.length);
  return (student) => {
    ruledOut.clear();
    for (const { index } of student.threads) ruledOut.add(index, 1);
    for (const { threadId } of dismissals.get(student.id) ?? []) {
      const thread = forum.threadsById.get(threadId);
      if (thread) ruledOut.add(thread.index, 1);
    }
    const isOpen = new Map<Topic, boolean>();
    return ({ index, topic }) => {
      let open = isOpen.get(topic);
      if (open === undefined)
        isOpen.set(topic, (open = offerAccess(context, topic, student.id) === 'reply'));
      return open && ruledOut.values[index] === 0 && threads[index]!.offerable;
    };
  };
}
