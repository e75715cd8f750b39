import { group } from 'd3-array';
import { takesReplies } from '../../../course/audience.ts';
import type { Course } from '../../../course/course.ts';
import type { Topic } from '../../../course/record.ts';
import type { Attention } from '../../flags/types.ts';
import type { Goals } from '../../goals/types.ts';
import { offerAccess, offerContextOf } from '../cards/eligibility.ts';
import { pendingPromptsOf } from '../cards/prompts.ts';
import type { PendingPrompts } from '../cards/prompts.ts';
import type { ThreadFilter } from '../ranking/candidates.ts';
import { ForumReplay } from '../ranking/forum.ts';
import type { ForumStudent, ForumThread } from '../ranking/forum.ts';
import { SparseVector } from '../ranking/sparse-vector.ts';
import { studentTraitsOf, threadTraitsOf } from './needs.ts';
import type { StudentTraits, ThreadTraits } from './needs.ts';

/** A student who is enrolled and has not opted out. */
export interface CardReader {
  student: ForumStudent;
  traits: StudentTraits;
  prompts: PendingPrompts;
}

/** Who may be offered what, and who needs what, before anything is ranked. */
export interface Situation {
  forum: ForumReplay;
  readers: CardReader[];
  duePrompts: Set<Topic>;
  /** By each thread's index. */
  threads: ThreadTraits[];
  /** The threads that anyone may be offered, oldest first. */
  offerable: ForumThread[];
  offerableByTopic: Map<Topic, ForumThread[]>;
  /** Tells which threads a student may be offered. Each filter holds until the next is asked for. */
  filterFor: (student: ForumStudent) => ThreadFilter;
}

export function situationOf(
  course: Course,
  goals: Goals,
  attention: Pick<Attention, 'students'>,
): Situation {
  const context = offerContextOf(course);
  const forum = new ForumReplay(course).advanceTo(course.asOf);
  const students = studentTraitsOf(forum, goals, attention);
  const readers = Array.from(students, ([student, traits]) => ({
    student,
    traits,
    prompts: pendingPromptsOf(context, student.id),
  }));
  const duePrompts = new Set(readers.flatMap(({ prompts }) => prompts.due));
  const threads = forum.threads.map((thread) =>
    threadTraitsOf(context, students, thread, duePrompts.has(thread.topic)),
  );
  const offerable = forum.threads.filter(
    ({ index, topic }) => threads[index]!.offerable && takesReplies(topic, course.asOf),
  );
  return {
    forum,
    readers,
    duePrompts,
    threads,
    offerable,
    offerableByTopic: group(offerable, ({ topic }) => topic),
    filterFor: threadFilters(forum, threads),
  };
}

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
