import { mode } from 'd3-array';
import { loadTallies } from '../../actions/published/discussions.ts';
import type { StudentTally } from '../../analysis/discussions.ts';
import type { CourseOutline } from '../../course/course.ts';
import { discussionsOf, discussionsSetFor } from '../../course/discussions.ts';
import type { Discussion } from '../../course/discussions.ts';
import { memo } from '../../course/memo.ts';
import { progressFrom } from '../../course/progress.ts';
import type { Progress } from '../../course/progress.ts';
import type { Deadlines, Id, Person } from '../../course/record.ts';
import { currentDiscussions, requirementOf } from '../../course/requirements.ts';
import type { Requirement } from '../../course/requirements.ts';
import type { CourseSettings } from '../../course/settings.ts';
import type { Time } from '../../course/time.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';
import { notFound } from '../shell/reply.ts';

/** Enough of `Staff` to count by. A designer has it too. */
export type ScopedReader = Pick<Staff, 'scope' | 'stored' | 'now'>;

export interface GridRow {
  student: Person;
  progress: Progress;
  tally: StudentTally;
}

/** The ways of narrowing a discussion's students. */
const TESTS = {
  all: () => true,
  /** Every "of 58" is of these. */
  expected: ({ exemption }) => exemption === null,
  posted: ({ exemption, firstPost }) => exemption === null && firstPost.doneAt !== null,
  done: ({ exemption, owes }) => exemption === null && owes === null,
  'first-post': ({ owes }) => owes === 'first-post',
  replies: ({ owes }) => owes === 'replies',
  short: ({ owes }) => owes !== null,
  late: ({ firstPost, replies }) => firstPost.state === 'late' || replies.state === 'late',
  exempt: ({ exemption }) => exemption !== null,
} satisfies Record<string, (progress: Progress) => boolean>;

export type Subset = keyof typeof TESTS;
export const SUBSETS = Object.keys(TESTS) as Subset[];

/** One discussion, for the students in one reader's scope. */
export interface Grid {
  discussion: Discussion;
  requirement: Requirement | null;
  /** Those of most of these students. */
  deadlines: Deadlines;
  /** Each is ordered by name. */
  students: Record<Subset, GridRow[]>;
  byStudent: ReadonlyMap<Id, GridRow>;
}

type RequirementSettings = Pick<
  CourseSettings,
  'requirementRule' | 'ownRequirements' | 'excludedTopicIds'
>;

const underSettings = memo(
  (course: CourseOutline, settings: RequirementSettings): CourseOutline => ({
    ...course,
    settings: { ...course.settings, ...settings },
  }),
);

/** The published course under today's requirements, so that a change shows before the next analysis. */
export function courseNow({ scope, stored }: ScopedReader): CourseOutline {
  const { requirementRule, ownRequirements, excludedTopicIds } = stored.settings;
  return underSettings(scope.course, { requirementRule, ownRequirements, excludedTopicIds });
}

/** A title can belong to another section, so a narrowed reader has only their students' discussions. */
export const discussionsIn = memo(({ course, students, limited, filter }: Scope): Discussion[] =>
  limited || filter ? discussionsSetFor(course, students) : discussionsOf(course),
);

export function discussionFor({ scope }: ScopedReader, id: Id | undefined): Discussion {
  const discussion = discussionsIn(scope.unfiltered()).find((each) => each.id === id);
  if (discussion) return discussion;
  throw notFound('This is not a discussion you can see. It may have been deleted or unpublished.');
}

export function currentDiscussionsFor(reader: ScopedReader): Discussion[] {
  return currentDiscussions(courseNow(reader), discussionsIn(reader.scope), reader.now);
}

export function loadGrid(reader: ScopedReader, discussion: Discussion): Promise<Grid> {
  return gridsUnder(courseNow(reader))(reader.scope)(discussion);
}

export const gridsUnder = memo((course: CourseOutline) =>
  memo((scope: Scope) =>
    memo(async (discussion: Discussion): Promise<Grid> => {
      const tallies = await loadTallies(scope.source, discussion.id);
      const requirement = requirementOf(course, discussion);
      const byStudent = new Map<Id, GridRow>();
      for (const student of scope.students) {
        const tally = tallies.get(student.id);
        const progress = tally && progressFrom(course, discussion, requirement, student, tally);
        if (progress) byStudent.set(student.id, { student, progress, tally });
      }
      const all = [...byStudent.values()];
      const students = Object.fromEntries(
        SUBSETS.map((name) => [name, all.filter(({ progress }) => TESTS[name](progress))]),
      ) as Grid['students'];
      const commonest = (step: 'firstPost' | 'replies'): Time | null =>
        all.length === 0 ? null : mode(all, ({ progress }) => progress[step].dueAt ?? 0) || null;
      return {
        discussion,
        requirement,
        deadlines: { firstPostDueAt: commonest('firstPost'), repliesDueAt: commonest('replies') },
        students,
        byStudent,
      };
    }),
  ),
);
