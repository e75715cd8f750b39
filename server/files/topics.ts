// Canvas's exports describe a topic apart from its posts: in columns beside them, or in a table.
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { UserError } from '../system/user-error.ts';
import { idReader, isEmpty, textReader } from './cells.ts';
import type { ListedRow } from './class-list.ts';
import { markupOf } from './markup.ts';
import type { MarkedText } from './markup.ts';
import type { PostRow } from './posts.ts';
import { quoted } from './table.ts';
import type { Place, Table } from './table.ts';
import type { Warn } from './text.ts';
import { optionalTimeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

export interface TopicRow extends MarkedText {
  id: Id;
  /** Set on a group's copy. */
  rootId: Id | null;
  courseId: Id | null;
  authorId: Id | null;
  authorName: string;
  title: string;
  /** Null where the file gives no date, or says that it was never posted. */
  openedAt: Time | null;
  /** Deleted, unpublished, an announcement, or anonymous. */
  isLeftOut: boolean;
  place: Place;
}

export function readTopics(tables: Table[], options: TimeOptions): Map<Id, TopicRow> {
  const topics = new Map<Id, TopicRow>();
  for (const table of tables) {
    if (!table.has('topic_title') && !table.has('topic_author_id')) continue;
    const read = {
      id: idReader(table, 'topic_id'),
      rootId: idReader(table, 'root_topic_id'),
      courseId: idReader(table, 'course_id'),
      context: table.cellOf('context_type'),
      authorId: idReader(table, 'topic_author_id'),
      authorName: textReader(table, 'topic_author_name'),
      title: textReader(table, 'topic_title'),
      text: textReader(table, 'topic_text'),
      opensAt: optionalTimeReader(table, 'topic_opens_at', options),
      postedAt: optionalTimeReader(
        table,
        table.has('topic_posted_at') ? 'topic_posted_at' : 'topic_created_at',
        options,
      ),
      state: table.cellOf('topic_state'),
      type: table.cellOf('topic_type'),
      anonymity: table.cellOf('anonymity'),
      change: table.cellOf('change'),
    };
    table.forEach((row) => {
      const id = read.id(row) ?? table.refuseEmpty(row, 'topic_id');
      if (table.layout.kind === 'posts' && topics.has(id)) return;
      const text = isEmpty(read.text(row)) ? '' : read.text(row);
      topics.set(id, {
        id,
        rootId: read.rootId(row),
        courseId: /^group$/i.test(read.context(row)) ? null : read.courseId(row),
        authorId: read.authorId(row),
        authorName: read.authorName(row),
        title: read.title(row),
        text,
        markup: markupOf(text, table.layout.markup),
        mentionIds: [],
        openedAt: read.opensAt(row) ?? read.postedAt(row),
        isLeftOut:
          /^(deleted|unpublished)$/i.test(read.state(row)) ||
          /^announcement$/i.test(read.type(row)) ||
          /anonymity/i.test(read.anonymity(row)) ||
          read.change(row) === 'D',
        place: { source: row.source, offset: row.offset },
      });
    });
  }
  return topics;
}

function coursesIn(rows: Iterable<{ courseId: Id | null }>): Id[] {
  return [...new Set(Array.from(rows, ({ courseId }) => courseId))].filter((id) => id !== null);
}

/** Canvas Data's tables hold a whole school. Null if neither topics nor enrolments name a course. */
export function chooseCourse(
  topics: Map<Id, TopicRow>,
  listed: ListedRow[],
  chosen: Id | undefined,
): Id | null {
  const ofTopics = coursesIn(topics.values());
  const ids = ofTopics.length > 0 ? ofTopics : coursesIn(listed);
  if (chosen === undefined ? ids.length <= 1 : ids.includes(chosen))
    return chosen ?? ids[0] ?? null;
  if (ids.length === 0)
    throw new UserError("--course needs Canvas Data 2's discussion_topics among the files.");
  const some = `${ids.slice(0, 10).join(', ')}${ids.length > 10 ? '...' : ''}`;
  const problem = chosen === undefined ? `${ids.length} courses` : `no course ${quoted(chosen)}`;
  throw new UserError(`The files hold ${problem}. Add --course with one of ${some}.`);
}

/** One course's discussions and their posts. A group's copy counts as the discussion itself. */
export function keepDiscussions(
  all: Map<Id, TopicRow>,
  rows: PostRow[],
  courseId: Id | undefined,
  warn: Warn,
): { topics: TopicRow[]; rows: PostRow[] } {
  const rootOf = (topic: TopicRow): TopicRow => all.get(topic.rootId ?? '') ?? topic;
  // An entry names no course, so only its topic can tell.
  const namesCourses = coursesIn(all.values()).length > 0;
  const isOwn = (topic: TopicRow): boolean =>
    !namesCourses || courseId === undefined || rootOf(topic).courseId === courseId;
  let [leftOut, unplaced] = [0, 0];
  const kept = rows.filter((row) => {
    if (row.topicId === null) return true;
    const topic = all.get(row.topicId);
    if (!topic) {
      if (namesCourses) unplaced++;
      return !namesCourses;
    }
    if (!isOwn(topic)) return false;
    row.topicId = rootOf(topic).id;
    const isKept = !topic.isLeftOut && !rootOf(topic).isLeftOut;
    if (!isKept) leftOut++;
    return isKept;
  });
  if (unplaced > 0) {
    warn(
      `Left out the posts whose topics are not in discussion_topics (${unplaced} in all). Keep groups' topics in that table too.`,
    );
  }
  if (leftOut > 0) {
    warn(
      `Left out the posts of announcements and of deleted, unpublished or anonymous topics (${leftOut} in all).`,
    );
  }
  const topics = [...all.values()].filter(
    (topic) => rootOf(topic) === topic && isOwn(topic) && !topic.isLeftOut,
  );
  return { topics, rows: kept };
}
