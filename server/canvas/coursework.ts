import { group } from 'd3-array';
import { z } from 'zod';
import { chunksOf } from '../course/chunks.ts';
import { isEnrolled } from '../course/people.ts';
import { emptyFacts } from '../course/record.ts';
import type { Assignment, CourseEvent, Duty, Gap, Id } from '../course/record.ts';
import { DAY, HOUR } from '../course/time.ts';
import { isOfSubmission, onlyPermitted } from '../course/redaction.ts';
import { assignmentRow } from './assignment-row.ts';
import type { AssignmentRow } from './assignment-row.ts';
import { id } from './fields.ts';
import { gapFor, gapsFrom } from './gaps.ts';
import type { Unread } from './gaps.ts';
import { readListing, withKnown } from './lists.ts';
import type { Listing } from './lists.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import { assigneesOf, readTags } from './members.ts';
import { keyOfEvent } from './order.ts';
import { lastCheckpointAt } from './overrides.ts';
import { readReviews } from './peer-reviews.ts';
import type { Sync } from './reading.ts';
import type { Roster } from './roster.ts';
import {
  assignmentIdOf,
  dutyFrom,
  eventsOfTheRemoved,
  mayKeep,
  submissionEvents,
  submissionRow,
  takesText,
} from './submissions.ts';
import type { SubmissionRow } from './submissions.ts';

export interface Coursework {
  assignments: Assignment[];
  duties: Duty[];
  events: CourseEvent[];
  gaps: Gap[];
  marks: Record<Id, Mark>;
}

export const COURSEWORK_SOURCES: Gap['source'][] = [
  'submissions',
  'peer-reviews',
  'rubric-reviews',
  'anonymous-reviews',
];

/** No filter finds new comments, so peer-reviewed work is read again for this long after it is due. */
const REVIEWED_FOR = 30 * DAY;
/** Pages come one after another, so a long list is asked for in parts that run side by side. */
const ROWS_PER_LIST = 300;
const MOST_ASSIGNMENTS_PER_LIST = 50;

const gap = (source: Gap['source'], explanation: string): Gap => ({
  source,
  topicId: null,
  explanation,
});
const WORK = 'handed-in work, peer reviews, extensions and excusals';
const SWITCHED_OFF = gap(
  'submissions',
  `Your school has switched submissions off in Kith, so ${WORK} are not counted.`,
);
const SUBMISSIONS: Unread = {
  source: 'submissions',
  routes: ['assignments', 'submissions'],
  what: 'all assignments and submissions',
  effect: `${WORK} may be missing`,
};
const RUBRICS: Unread = {
  source: 'rubric-reviews',
  routes: ['peerReviews'],
  what: 'the list of peer reviews',
  effect: 'those made with only a rubric may be missing',
};
const NO_COMMENTS = gap(
  'peer-reviews',
  'Canvas left out peer-review comments. Ask your admin to turn on “Allow Include Parameters” on Kith’s API key.',
);
const ANONYMOUS = gap('anonymous-reviews', 'Anonymous peer reviews are not counted as exchanges.');

/** What is known of each assignment's work, as far as Kith may still keep it. */
interface KnownWork {
  duties: Map<Id, Duty[]>;
  /** Anonymous comments name no assignment, and are under `undefined`. */
  events: Map<Id | undefined, CourseEvent[]>;
}

/** `anonymousIds` are the assignments of anonymous topics, whose submissions would name the authors. */
export async function readCoursework(
  sync: Sync,
  roster: Roster,
  anonymousIds: Set<Id | null>,
): Promise<Coursework> {
  const { client, courseId, previous, submissions, grades, gradeAssignmentIds } = sync;
  if (!submissions && !grades && gradeAssignmentIds.length === 0)
    return { assignments: [], duties: [], events: [], marks: {}, gaps: [SWITCHED_OFF] };
  const listed = await readListing(
    client,
    { route: 'assignments', ids: [courseId], query: { include: ['checkpoints'] } },
    assignmentRow,
  );
  const last = previous?.facts ?? emptyFacts();
  // A change to what is permitted always brings a full sync.
  const permitted = sync.depth === 'full' ? onlyPermitted(last, sync) : last;
  const known = {
    duties: group(permitted.duties, (duty) => duty.assignmentId),
    events: group(permitted.events.filter(isOfSubmission), assignmentIdOf),
  };

  // Canvas refuses a whole request for submissions that names an unpublished assignment.
  const published = listed.rows.filter((row) => row.published);
  const wanted = published.filter(
    (row) => !anonymousIds.has(row.id) && (submissions || gradeAssignmentIds.includes(row.id)),
  );
  const work = await readWork(sync, roster, wanted, known);
  const isWhole = listed.isWhole && work.isWhole;
  const unlisted = permitted.assignments.filter(
    ({ id }) => !listed.isWhole && !listed.rows.some((row) => row.id === id),
  );
  const keptIds = unlisted.map(({ id }) => id).filter((each) => !anonymousIds.has(each));
  const events = [...work.events, ...keptIds.flatMap((each) => known.events.get(each) ?? [])];
  const unread = isWhole ? [] : [gapFor(sync, { ...SUBMISSIONS, hidesActivity: submissions })];
  return {
    assignments: [...published.map(assignmentFrom), ...unlisted],
    duties: [...work.duties, ...keptIds.flatMap((each) => known.duties.get(each) ?? [])],
    events: isWhole ? events : withKnown(events, known.events.get(undefined) ?? [], keyOfEvent),
    gaps: [...unread, ...(submissions ? work.gaps : [SWITCHED_OFF])],
    marks: work.marks,
  };
}

function assignmentFrom(row: AssignmentRow): Assignment {
  const dueAt = row.due_at ?? lastCheckpointAt(row.checkpoints);
  return { id: row.id, title: row.name, dueAt, takesText: takesText(row) };
}

async function readWork(
  sync: Sync,
  roster: Roster,
  assignments: AssignmentRow[],
  known: KnownWork,
): Promise<Omit<Coursework, 'assignments'> & { isWhole: boolean }> {
  const marks = new Map(assignments.map((row) => [row.id, markOf(row, roster.mark)]));
  const due = await dueForReading(sync, assignments, marks);
  const overrides = due.flatMap(({ checkpoints }) => checkpoints.flatMap((each) => each.overrides));
  const reviewed = sync.submissions ? assignments.filter((row) => row.peer_reviews) : [];
  const [rowsOf, tags, reviewsOf] = await Promise.all([
    readRows(sync, due, roster.studentIds),
    readTags(sync, roster.groups, overrides),
    Promise.all(
      reviewed
        .filter((row) => due.includes(row))
        .map(async (row) => [row.id, await readReviews(sync, row)] as const),
    ).then((all) => new Map(all)),
  ]);
  const assignees = assigneesOf(overrides.length > 0 ? roster.people : [], roster.groups, tags);
  const droppedIds = new Set(
    roster.people.filter((person) => !isEnrolled(person)).map((person) => person.id),
  );
  const hasFailedReviews = sync.faults.routes.has('peerReviews');

  const parts = assignments.map((assignment) => {
    const before = {
      duties: known.duties.get(assignment.id) ?? [],
      events: known.events.get(assignment.id)?.filter((each) => mayKeep(assignment, each)) ?? [],
    };
    const [listing, reviews] = [rowsOf.get(assignment.id), reviewsOf.get(assignment.id)];
    if (!listing) return before;
    const { rows, isWhole } = listing;
    const lacksReviews = reviews?.isWhole === false;
    // With no mark, it is read again by the next sync.
    if (!isWhole || (lacksReviews && hasFailedReviews)) marks.delete(assignment.id);
    const duties = rows.map((row) => dutyFrom(sync, assignment, row, assignees.get(row.user_id)));
    const events = sync.submissions
      ? submissionEvents(assignment, rows, roster, { reviews, known: before.events })
      : [];
    return {
      duties: isWhole ? duties : withKnown(duties, before.duties, (duty) => duty.studentId),
      events:
        isWhole && !lacksReviews
          ? [...events, ...eventsOfTheRemoved(before.events, rows, events, droppedIds)]
          : withKnown(events, before.events, keyOfEvent),
    };
  });

  // Only the nightly pass reads every assignment, so only it can tell that a refusal has ended.
  const standing = sync.depth === 'full' ? [] : gapsFrom(sync.previous, COURSEWORK_SOURCES);
  const stands = (source: Gap['source']): boolean =>
    standing.some((each) => each.source === source && !each.isFault);
  const lacksComments =
    reviewed.some((row) => rowsOf.get(row.id)?.rows[0]?.submission_comments === null) ||
    stands('peer-reviews');
  const lacksRubrics =
    [...reviewsOf.values()].some(({ isWhole }) => !isWhole) || stands('rubric-reviews');
  return {
    duties: parts.flatMap((part) => part.duties),
    events: parts.flatMap((part) => part.events),
    gaps: [
      ...(lacksComments ? [NO_COMMENTS] : []),
      ...(lacksRubrics ? [gapFor(sync, { ...RUBRICS, hidesActivity: hasFailedReviews })] : []),
      ...(reviewed.some((row) => row.anonymous_peer_reviews) ? [ANONYMOUS] : []),
    ],
    marks: Object.fromEntries(marks),
    isWhole: [...rowsOf.values()].every(({ isWhole }) => isWhole),
  };
}

async function dueForReading(
  sync: Sync,
  assignments: AssignmentRow[],
  marks: Map<Id, Mark>,
): Promise<AssignmentRow[]> {
  const { client, courseId, depth, previous, now } = sync;
  if (depth === 'full' || !previous || assignments.length === 0) return assignments;
  // The hour allows for the two clocks, and for Canvas's replicas running late.
  const since = new Date(previous.memory.submissionsAt - HOUR).toISOString().replace(/\.\d+/, '');
  const touched = await Promise.all(
    (sync.submissions ? ['submitted_since', 'graded_since'] : []).map((filter) =>
      readListing(
        client,
        { route: 'submissions', ids: [courseId], query: { student_ids: ['all'], [filter]: since } },
        z.object({ assignment_id: id }),
      ),
    ),
  );
  if (touched.some(({ isWhole }) => !isWhole)) return assignments;
  const touchedIds = new Set(touched.flatMap(({ rows }) => rows.map((row) => row.assignment_id)));
  return assignments.filter(
    (row) =>
      previous.memory.assignments[row.id] !== marks.get(row.id) ||
      touchedIds.has(row.id) ||
      // An anonymous review's event names no assignment, so it cannot be carried over.
      (row.peer_reviews &&
        (row.anonymous_peer_reviews || now < (row.due_at ?? now) + REVIEWED_FOR)),
  );
}

/** By assignment. */
async function readRows(
  sync: Sync,
  assignments: AssignmentRow[],
  studentIds: Set<Id>,
): Promise<Map<Id, Listing<SubmissionRow>>> {
  const size = Math.max(
    1,
    Math.min(MOST_ASSIGNMENTS_PER_LIST, Math.floor(ROWS_PER_LIST / studentIds.size)),
  );
  const kinds = group(assignments, (row) => sync.submissions && row.peer_reviews);
  const lists = [...kinds].flatMap(([reviewed, ofKind]) =>
    chunksOf(ofKind, size).map(async (some) => {
      const ids = some.map((row) => row.id);
      const query = {
        student_ids: ['all'],
        assignment_ids: ids,
        include: reviewed ? ['group', 'submission_comments'] : ['group'],
      };
      const call = { route: 'submissions' as const, ids: [sync.courseId], query };
      const { rows, isWhole } = await readListing(sync.client, call, submissionRow);
      const rowsOf = group(
        rows.filter((row) => studentIds.has(row.user_id)),
        (row) => row.assignment_id,
      );
      return ids.map((each) => [each, { rows: rowsOf.get(each) ?? [], isWhole }] as const);
    }),
  );
  return new Map((await Promise.all(lists)).flat());
}
