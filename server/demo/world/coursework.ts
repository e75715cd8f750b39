import type { Deadlines, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { assignedToEveryone } from './assigning.ts';
import { groupsInSet } from './roster.ts';
import type { SimModule, Page, SimAssignment, SimCourse, Submission } from './types.ts';
import { localId, newId } from './world.ts';

export function addAssignment(
  course: SimCourse,
  name: string,
  details: Partial<SimAssignment> = {},
): SimAssignment {
  const assignment: SimAssignment = {
    course,
    id: newId(course.world),
    name,
    createdAt: course.world.clock.now(),
    published: true,
    submissionType: 'online_upload',
    assigning: assignedToEveryone(),
    groupSetId: null,
    peerReviews: null,
    submissions: new Map(),
    ...details,
  };
  course.assignments.push(assignment);
  return assignment;
}

/** The two checkpoints take the place of the assignment's own due date. */
export function setCheckpoints(
  assignment: SimAssignment,
  { firstPostDueAt, replies, repliesDueAt }: Deadlines & { replies: number },
): void {
  assignment.assigning.dueAt = null;
  assignment.checkpoints = [firstPostDueAt, repliesDueAt].map((dueAt) =>
    assignedToEveryone({ dueAt }),
  );
  assignment.requiredReplies = replies;
}

/** The student's row, which exists before they hand anything in. */
export function submissionOf(assignment: SimAssignment, userId: Id): Submission {
  let submission = assignment.submissions.get(userId);
  if (!submission) {
    // The id is derived, so that it does not depend on the order in which rows are asked for.
    const id = `${assignment.id.slice(-12)}${String(localId(userId)).padStart(7, '0')}`;
    submission = {
      id: String(BigInt(id)),
      userId,
      submittedAt: null,
      text: null,
      gradedAt: null,
      excused: false,
      score: null,
      comments: [],
    };
    assignment.submissions.set(userId, submission);
  }
  return submission;
}

/** Group work is handed in, and commented on, for every member at once. */
function sharedSubmissions(assignment: SimAssignment, userId: Id): Submission[] {
  const groups = groupsInSet(assignment.course, assignment.groupSetId);
  const memberIds = groups.find((group) => group.memberIds.has(userId))?.memberIds ?? [userId];
  return [...memberIds].map((id) => submissionOf(assignment, id));
}

export function submit(
  assignment: SimAssignment,
  userId: Id,
  {
    text = null,
    at = assignment.course.world.clock.now(),
  }: { text?: string | null; at?: Time } = {},
): void {
  for (const submission of sharedSubmissions(assignment, userId)) {
    Object.assign(submission, { submittedAt: at, text });
  }
}

export function grade(
  assignment: SimAssignment,
  userId: Id,
  score: number | 'excused',
  at = assignment.course.world.clock.now(),
): void {
  const excused = score === 'excused';
  const verdict = { excused, score: excused ? null : score, gradedAt: at };
  Object.assign(submissionOf(assignment, userId), verdict);
}

interface NewComment {
  ownerId: Id;
  authorId: Id;
  text: string;
  at?: Time;
}

export function comment(
  assignment: SimAssignment,
  { ownerId, authorId, text, at }: NewComment,
): void {
  const { world } = assignment.course;
  const createdAt = at ?? world.clock.now();
  for (const { comments } of sharedSubmissions(assignment, ownerId)) {
    comments.push({ id: newId(world), authorId, text, createdAt });
  }
}

/** Assigns a peer review. Saving its rubric, at `at`, completes it and leaves no comment. */
export function assess(
  assignment: SimAssignment,
  { ownerId, assessorId, at }: { ownerId: Id; assessorId: Id; at: Time | null },
): void {
  (submissionOf(assignment, ownerId).assessments ??= new Map()).set(assessorId, at);
}

export function addPage(course: SimCourse, title: string, details: Partial<Page> = {}): Page {
  const page: Page = {
    id: newId(course.world),
    title,
    text: '',
    published: true,
    group: null,
    revisions: [{ editorId: null, at: course.world.clock.now() }],
    embeds: [],
    ...details,
  };
  course.pages.push(page);
  return page;
}

export function addModule(
  course: SimCourse,
  name: string,
  details: Partial<SimModule> = {},
): SimModule {
  const module: SimModule = {
    id: newId(course.world),
    name,
    published: true,
    unlockAt: null,
    prerequisiteIds: [],
    sequential: false,
    overrides: [],
    topicIds: [],
    completedByIds: [],
    ...details,
  };
  course.modules.push(module);
  return module;
}
