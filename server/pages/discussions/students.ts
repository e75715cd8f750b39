// One discussion's students, as a table and as a file.
import { DateTime } from 'luxon';
import type { StudentPosts } from '../../analysis/discussions.ts';
import type { Progress } from '../../course/progress.ts';
import type { Id } from '../../course/record.ts';
import { linkTo, topicsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import type { CsvRow } from '../../files/csv-out.ts';
import { csvInTurns } from '../format/csv.ts';
import { sectionNames } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import type { Staff } from '../scope/staff.ts';
import { onHost } from '../shell/places.ts';
import type { GridRow, Grid } from './grid.ts';
import { EXEMPTION_LABELS, statusInWords } from './words.ts';

export interface StudentRow extends Pick<Progress, 'firstPost' | 'replies'> {
  person: PersonView;
  exemption: string | null;
  /** Their figures may be short of the truth, so none is shown. */
  isUnread: boolean;
  /** Their last due date, where it is not that of most. */
  ownDueAt: Time | null;
  firstPostUrl: string | null;
  replyUrls: (string | null)[];
  received: number;
  words: number;
  speedGraderUrl: string | null;
}

export function studentRow(
  { course, stored, session }: Staff,
  { discussion, deadlines }: Grid,
  { student, progress: { firstPost, replies, exemption } }: GridRow,
  posts: StudentPosts | undefined,
): StudentRow {
  const urls = (posts?.postIds ?? []).map((id, index) => {
    const topic = topicsById(course).get(posts?.topicIds[index] ?? '');
    return topic ? linkTo(topic, { id }) : null;
  });
  const { assignmentId } = discussion.root;
  const graded = new URLSearchParams({ assignment_id: assignmentId ?? '', student_id: student.id });
  const hasOwnDates =
    firstPost.dueAt !== deadlines.firstPostDueAt || replies.dueAt !== deadlines.repliesDueAt;
  return {
    person: personView(student),
    firstPost,
    replies,
    exemption: exemption && EXEMPTION_LABELS[exemption],
    isUnread: exemption === 'unread',
    ownDueAt: hasOwnDates ? (replies.dueAt ?? firstPost.dueAt) : null,
    firstPostUrl: firstPost.doneAt === null ? null : (urls.shift() ?? null),
    replyUrls: urls,
    received: posts?.received ?? 0,
    words: posts?.words ?? 0,
    speedGraderUrl:
      assignmentId &&
      `${session.canvasOrigin}/courses/${stored.canvasId}/gradebook/speed_grader?${graded.toString()}`,
  };
}

const HEADER = [
  ...['Name', 'Canvas id', 'Sections', 'Status'],
  ...['First post', 'First post due', 'First post late'],
  ...['Replies', 'Replies required', 'Replies due', 'Replies late'],
  ...['Replies received', 'Words', 'First post link'],
];

export function studentsCsv(
  staff: Staff,
  grid: Grid,
  students: GridRow[],
  posts: ReadonlyMap<Id, StudentPosts>,
): Promise<string> {
  const zone = staff.session.timeZone ?? staff.course.calendar.timeZone;
  const moment = (at: Time | null): string | null =>
    at === null ? null : DateTime.fromMillis(at, { zone }).toISO({ precision: 'minute' });
  const lateness = ({ state, dueAt, doneAt }: Progress['firstPost']): string | null => {
    if (dueAt === null || doneAt === null) return null;
    return state === 'late' ? 'yes' : 'no';
  };
  const rowOf = (gridRow: GridRow): CsvRow => {
    const { student, progress } = gridRow;
    const row = studentRow(staff, grid, gridRow, posts.get(student.id));
    const { firstPost, replies } = row;
    // What could not be read is not a zero.
    const figure = (count: number): number | null => (row.isUnread ? null : count);
    return [
      ...[student.name, student.id, sectionNames(staff, student).join('; ')],
      statusInWords(progress, grid.requirement !== null),
      ...[moment(firstPost.doneAt), moment(firstPost.dueAt), lateness(firstPost)],
      ...[figure(replies.count), grid.requirement?.replies ?? null],
      ...[moment(replies.dueAt), lateness(replies)],
      ...[figure(row.received), figure(row.words)],
      row.firstPostUrl && onHost(row.firstPostUrl, staff.session.canvasOrigin),
    ];
  };
  return csvInTurns(HEADER, students, rowOf);
}
