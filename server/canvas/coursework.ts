import { group, range } from 'd3-array';
import { z } from 'zod';
import { isEnrolled } from '../course/people.ts';
import type { Assignment, CourseEvent, Duty, Gap, Id } from '../course/record.ts';
import { DAY, HOUR } from '../course/time.ts';
import { assignmentRow } from './assignment-row.ts';
import type { AssignmentRow } from './assignment-row.ts';
import { unlessRefused } from './errors.ts';
import { id } from './fields.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import { readMembers } from './members.ts';
import { lastCheckpointAt } from './overrides.ts';
import type { Sync } from './reading.ts';
import type { Roster } from './roster.ts';
import {
  assignmentIdOf,
  dutyFrom,
  eventsOfTheRemoved,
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
const UNSEEN = 'so handed-in work, peer reviews, extensions and excusals are not counted.';
const SWITCHED_OFF = gap(
  'submissions',
  `Your school has switched submissions off in Kith, ${UNSEEN}`,
);
const REFUSED = gap('submissions', `The connected account may not read submissions, ${UNSEEN}`);
const NO_COMMENTS = gap(
  'peer-reviews',
  'Canvas left out peer-review comments. Ask your admin to turn on “Allow Include Parameters” on Kith’s API key.',
);
const ANONYMOUS = gap('anonymous-reviews', 'Anonymous peer reviews are not counted as exchanges.');

/** `anonymousIds` are the assignments of anonymous topics, whose submissions would name the authors. */
export async function readCoursework(
  sync: Sync,
  roster: Roster,
  anonymousIds: Set<Id | null>,
): Promise<Coursework> {
  const { client, courseId, submissions, grades, gradeAssignmentIds } = sync;
  const gaps = submissions ? [] : [SWITCHED_OFF];
  const nothing = {
    assignments: [],
    duties: [],
    events: [],
    marks: {},
    gaps: submissions ? [REFUSED] : gaps,
  };
  if (!submissions && !grades && gradeAssignmentIds.length === 0) return nothing;
  const listed = await unlessRefused(
    client.list(
      { route: 'assignments', ids: [courseId], query: { include: ['checkpoints'] } },
      assignmentRow,
    ),
  );
  if (!listed) return nothing;

  // Canvas refuses a whole request for submissions that names an unpublished assignment.
  const published = listed.filter((row) => row.published);
  const assignments = published.map((row) => ({
    id: row.id,
    title: row.name,
    dueAt: row.due_at ?? lastCheckpointAt(row.checkpoints),
    takesText: takesText(row),
  }));
  const wanted = published.filter(
    (row) => !anonymousIds.has(row.id) && (submissions || gradeAssignmentIds.includes(row.id)),
  );
  const work = await unlessRefused(readWork(sync, roster, wanted));
  return work
    ? { ...work, assignments, gaps: [...gaps, ...work.gaps] }
    : { ...nothing, assignments };
}

async function readWork(
  sync: Sync,
  roster: Roster,
  assignments: AssignmentRow[],
): Promise<Omit<Coursework, 'assignments'>> {
  const marks = Object.fromEntries(assignments.map((row) => [row.id, markOf(row, roster.mark)]));
  const due = await dueForReading(sync, assignments, marks);
  const overrides = due.flatMap(({ checkpoints }) => checkpoints.flatMap((each) => each.overrides));
  const [allRows, members] = await Promise.all([
    readRows(sync, due, roster.studentIds.size),
    readMembers(sync, roster, overrides),
  ]);
  const rowsOf = group(
    allRows.filter((row) => roster.studentIds.has(row.user_id)),
    (row) => row.assignment_id,
  );

  const { duties = [], events = [], gaps = [] } = sync.previous?.facts ?? {};
  const knownDuties = group(duties, (duty) => duty.assignmentId);
  const knownEvents = group(sync.submissions ? events : [], assignmentIdOf);
  const droppedIds = new Set(
    roster.people.filter((person) => !isEnrolled(person)).map((person) => person.id),
  );
  const parts = assignments.map((assignment) => {
    const known = knownEvents.get(assignment.id) ?? [];
    if (!due.includes(assignment))
      return { duties: knownDuties.get(assignment.id) ?? [], events: known };
    const rows = rowsOf.get(assignment.id) ?? [];
    const fresh = sync.submissions ? submissionEvents(assignment, rows, roster) : [];
    return {
      duties: rows.map((row) => dutyFrom(sync, assignment, row, members.byId.get(row.user_id))),
      events: [...fresh, ...eventsOfTheRemoved(assignment, known, rows, fresh, droppedIds)],
    };
  });

  const reviewed = sync.submissions ? assignments.filter((row) => row.peer_reviews) : [];
  const lacksComments =
    reviewed.some((row) => rowsOf.get(row.id)?.[0]?.submission_comments === null) ||
    (sync.depth !== 'full' && gaps.some(({ source }) => source === 'peer-reviews'));
  return {
    duties: parts.flatMap((part) => part.duties),
    events: parts.flatMap((part) => part.events),
    gaps: [
      ...(lacksComments ? [NO_COMMENTS] : []),
      ...(reviewed.some((row) => row.anonymous_peer_reviews) ? [ANONYMOUS] : []),
    ],
    marks,
  };
}

async function dueForReading(
  sync: Sync,
  assignments: AssignmentRow[],
  marks: Record<Id, Mark>,
): Promise<AssignmentRow[]> {
  const { client, courseId, depth, previous, now } = sync;
  if (depth === 'full' || !previous || assignments.length === 0) return assignments;
  // The hour allows for the two clocks, and for Canvas's replicas running late.
  const since = new Date(previous.memory.submissionsAt - HOUR).toISOString().replace(/\.\d+/, '');
  const touched = await Promise.all(
    (sync.submissions ? ['submitted_since', 'graded_since'] : []).map((filter) =>
      client.list(
        { route: 'submissions', ids: [courseId], query: { student_ids: ['all'], [filter]: since } },
        z.object({ assignment_id: id }),
      ),
    ),
  );
  const touchedIds = new Set(touched.flat().map((row) => row.assignment_id));
  return assignments.filter(
    (row) =>
      previous.memory.assignments[row.id] !== marks[row.id] ||
      touchedIds.has(row.id) ||
      // An anonymous review's event names no assignment, so it cannot be carried over.
      (row.peer_reviews &&
        (row.anonymous_peer_reviews || now < (row.due_at ?? now) + REVIEWED_FOR)),
  );
}

async function readRows(
  sync: Sync,
  assignments: AssignmentRow[],
  studentCount: number,
): Promise<SubmissionRow[]> {
  const size = Math.max(
    1,
    Math.min(MOST_ASSIGNMENTS_PER_LIST, Math.floor(ROWS_PER_LIST / studentCount)),
  );
  const kinds = group(assignments, (row) => sync.submissions && row.peer_reviews);
  const lists = [...kinds].flatMap(([reviewed, rows]) =>
    range(0, rows.length, size).map((start) => {
      const query = {
        student_ids: ['all'],
        assignment_ids: rows.slice(start, start + size).map((row) => row.id),
        include: reviewed ? ['group', 'submission_comments'] : ['group'],
      };
      return sync.client.list({ route: 'submissions', ids: [sync.courseId], query }, submissionRow);
    }),
  );
  return (await Promise.all(lists)).flat();
}
