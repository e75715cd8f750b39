import { group as groupBy, sort } from 'd3-array';
import { z } from 'zod';
import type { CourseEvent, Duty, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import type { AssignmentRow } from './assignment-row.ts';
import { flag, id, optionalId, orElse, text, time, timeOrNull } from './fields.ts';
import { fromHtml } from '../course/html.ts';
import { deadlinesIn, lastCheckpointAt } from './overrides.ts';
import type { Assignee } from './overrides.ts';
import type { Reviews } from './peer-reviews.ts';
import type { Sync } from './reading.ts';
import type { Roster } from './roster.ts';

export const submissionRow = z.object({
  id,
  assignment_id: id,
  user_id: id,
  submitted_at: timeOrNull,
  cached_due_date: timeOrNull,
  excused: flag,
  score: orElse(z.number(), null),
  body: text,
  /** The group that handed it in, which they may have left since. */
  group: orElse(z.object({ id: optionalId }), null),
  /** Null unless asked for, and when the key drops include parameters. */
  submission_comments: orElse(
    z.array(z.object({ author_id: optionalId, created_at: time, comment: text })),
    null,
  ),
});

export type SubmissionRow = z.infer<typeof submissionRow>;

export function dutyFrom(
  sync: Sync,
  assignment: AssignmentRow,
  row: SubmissionRow,
  student: Assignee | undefined,
): Duty {
  const keepsText =
    sync.submissions && takesText(assignment) && sync.goalAssignmentIds.includes(assignment.id);
  const keepsScore = sync.gradeAssignmentIds.includes(assignment.id);
  const checkpoints = deadlinesIn(assignment.checkpoints, student);
  return {
    studentId: row.user_id,
    assignmentId: assignment.id,
    dueAt: lastCheckpointAt(assignment.checkpoints, student) ?? row.cached_due_date,
    ...(checkpoints && { checkpoints }),
    excused: row.excused,
    submittedAt: row.submitted_at,
    ...(keepsText && row.body !== '' && { text: fromHtml(row.body).text }),
    ...(keepsScore && row.score !== null && { score: row.score }),
  };
}

/** Text shown beside its writer's name would undo anonymous grading. */
export function takesText({ submission_types, anonymous_grading }: AssignmentRow): boolean {
  return submission_types.includes('online_text_entry') && !anonymous_grading;
}

export function assignmentIdOf({ assetId }: CourseEvent): Id | undefined {
  return /^submission-(\d+)-/.exec(assetId ?? '')?.[1];
}

/** An anonymous review by rubric is filed under this, which names no work. */
const anonymousAssetId = (assignmentId: Id): Id => `submission-${assignmentId}-anonymous`;

interface Feedback {
  actorId: Id | null;
  at: Time;
  /** Null for a rubric. */
  comment: string | null;
}

/** Handing work in, and classmates' reviews of it. A group's work is one asset with many authors. */
export function submissionEvents(
  assignment: AssignmentRow,
  rows: SubmissionRow[],
  roster: Roster,
  { reviews, known }: { reviews: Reviews | undefined; known: CourseEvent[] },
): CourseEvent[] {
  const groups = roster.groups.filter(({ setId }) => setId === assignment.group_category_id);
  const groupOf = new Map(
    groups.flatMap((group) => group.memberIds.map((each) => [each, group.id])),
  );
  for (const { user_id: ownerId, group } of rows) if (group?.id) groupOf.set(ownerId, group.id);
  // A post in a graded discussion is already an event. Only its peer reviews need it as work.
  const isHandedIn =
    !assignment.submission_types.includes('discussion_topic') || assignment.peer_reviews;
  const anonymous = assignment.anonymous_peer_reviews;
  const rubricsOn = reviews && rubricFinder(reviews, known);

  const events: CourseEvent[] = [];
  const assetOf = ({ id: rowId, user_id: ownerId }: SubmissionRow): Id => {
    const groupId = groupOf.get(ownerId);
    return `submission-${assignment.id}-${groupId ? `group-${groupId}` : rowId}`;
  };
  for (const [assetId, copies] of groupBy(rows, assetOf)) {
    const rubricAssetId = anonymous ? anonymousAssetId(assignment.id) : assetId;
    const rubrics = rubricsOn?.(copies, rubricAssetId) ?? [];
    const counted = new Set<string>();
    for (const row of copies) {
      const { user_id: ownerId, submitted_at: submittedAt } = row;
      if (submittedAt !== null && isHandedIn)
        events.push({ actorId: ownerId, action: 'submit_assignment', at: submittedAt, assetId });
      if (!assignment.peer_reviews) continue;
      const groupId = groupOf.get(ownerId);
      for (const { actorId, at, comment } of [...commentsOn(row), ...rubrics]) {
        if (actorId === null || actorId === ownerId || !roster.studentIds.has(actorId)) continue;
        if (groupId && groupOf.get(actorId) === groupId) continue;
        // The time of a received comment would match its writer's, and so give the pair away.
        if (!anonymous) events.push({ actorId: ownerId, action: 'get_asset_comment', at, assetId });
        // Canvas copies a comment on a group's work to every member's submission.
        const key = JSON.stringify([actorId, comment, groupId ?? at]);
        if (counted.has(key)) continue;
        counted.add(key);
        const filedUnder = comment === null ? rubricAssetId : anonymous ? null : assetId;
        events.push({ actorId, action: 'asset_comment', at, assetId: filedUnder });
      }
    }
  }
  return events;
}

function commentsOn({ submission_comments: comments }: SubmissionRow): Feedback[] {
  return (comments ?? []).map(({ author_id, created_at, comment }) => ({
    actorId: author_id,
    at: created_at,
    comment,
  }));
}

/** Gives the completed reviews of one piece of work that left no comment. Each keeps its first date. */
function rubricFinder(
  { rows, dateOf }: Reviews,
  known: CourseEvent[],
): (copies: SubmissionRow[], assetId: Id) => Feedback[] {
  const byOwner = groupBy(rows, ({ ownerId }) => ownerId);
  const unclaimed = groupBy(
    sort(
      known.filter(({ action }) => action === 'asset_comment'),
      ({ at }) => at,
    ),
    ({ actorId, assetId }) => `${actorId} ${assetId ?? ''}`,
  );
  return (copies, assetId) => {
    const reviews = copies.flatMap((row) => byOwner.get(row.user_id) ?? []);
    const commenterIds = new Set(copies.flatMap(commentsOn).map(({ actorId }) => actorId));
    return [...new Set(reviews.map(({ assessorId }) => assessorId))]
      .filter((actorId) => !commenterIds.has(actorId))
      .map((actorId) => ({
        actorId,
        at:
          unclaimed.get(`${actorId} ${assetId}`)?.shift()?.at ??
          dateOf(copies[0]?.submitted_at ?? null),
        comment: null,
      }));
  };
}

/** Whether a known event may be kept, now that the assignment's reviews may have been made anonymous. */
export function mayKeep(assignment: AssignmentRow, { action, assetId }: CourseEvent): boolean {
  return (
    !assignment.anonymous_peer_reviews ||
    action === 'submit_assignment' ||
    assetId === anonymousAssetId(assignment.id)
  );
}

/** Canvas hides a removed student's submissions. The ties that they made are kept. */
export function eventsOfTheRemoved(
  known: CourseEvent[],
  rows: SubmissionRow[],
  fresh: CourseEvent[],
  droppedIds: Set<Id>,
): CourseEvent[] {
  const ownerIds = new Set(rows.map((row) => row.user_id));
  const freshAssetIds = new Set(fresh.map((event) => event.assetId));
  const theirs = known.filter(
    ({ action, actorId }) =>
      action !== 'asset_comment' && droppedIds.has(actorId) && !ownerIds.has(actorId),
  );
  const lostAssetIds = new Set(
    theirs.map((event) => event.assetId).filter((each) => !freshAssetIds.has(each)),
  );
  const comments = known.filter(
    ({ action, assetId }) => action === 'asset_comment' && lostAssetIds.has(assetId),
  );
  return [...theirs, ...comments];
}
