import { sort } from 'd3-array';
import { confirmShown } from '../../actions/published/confirm.ts';
import { loadObserved, loadPart } from '../../actions/published/load.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import { isReceived } from '../../course/activities.ts';
import { accessTo } from '../../course/audience.ts';
import type { CoursePart } from '../../course/course.ts';
import type { CourseEvent, Id, Post, Topic } from '../../course/record.ts';
import { postsByAuthor, threadsOf } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { toCsv } from '../../files/csv-out.ts';
import { audit } from '../../store/audit.ts';
import { listCardViews } from '../../store/observed/card-views.ts';
import type { CardView } from '../../analysis/suggestions/types.ts';
import { listDismissals } from '../../store/entered/dismissals.ts';
import { listGoalNotes } from '../../store/entered/goal-notes.ts';
import { languageOf } from '../format/language.ts';
import type { CourseContext } from '../shell/context.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { studentKeyOf } from './student.ts';

interface ActivityLine {
  at: Time;
  /** Its words are the message `activity.WHAT`. */
  what: string;
  /** An event's own name, for one that has no words. */
  action?: string;
  /** Its thread or prompt. */
  cardId?: Id;
  text?: string;
}

const WHAT_OF_ACTION: Partial<Record<string, string>> = {
  asset_comment: 'commented',
  edit_page: 'edited',
  submit_assignment: 'submitted',
};

/** What the student did. It is made from their own acts alone, so it names and judges nobody. Titles and
 * posts that Canvas does not confirm are left blank. */
export async function downloadActivity(context: CourseContext): Promise<PageReply> {
  const { stored, school, session } = context;
  const { courseKey, studentId } = studentKeyOf(context);
  const [observed, notes, views, dismissals] = await Promise.all([
    loadObserved(stored, studentId),
    listGoalNotes(courseKey, studentId),
    listCardViews(courseKey, [studentId]),
    listDismissals(courseKey, [studentId]),
  ]);
  const course = await loadPart(stored, {
    studentId,
    threadIds: views.map(({ cardId }) => cardId),
  });
  const posts = (course && postsByAuthor(course).get(studentId)) ?? [];
  const topics = course ? topicsByCard(course) : new Map<Id, Topic>();
  const topicIds = views.flatMap(({ cardId }) => topics.get(cardId)?.id ?? []);
  // Each post stands for a thread of its own, so that an edit withholds no other.
  const alone = posts.map((post) => ({ ...post, threadId: post.id }));
  const threadIds = alone.map(({ id }) => id);
  const confirmed =
    course &&
    (await confirmShown(context, { ...course, posts: alone }, { studentId, topicIds, threadIds }))
      .course;
  const texts = new Map(confirmed?.posts.map(({ id, text }) => [id, text]));
  const open = new Set(
    confirmed?.topics.filter(
      (topic) => accessTo(confirmed, topic, studentId, context.now) !== 'none',
    ),
  );
  const titleOf = (cardId: Id): string => {
    const topic = topics.get(cardId);
    return topic && open.has(topic) ? topic.title : '';
  };
  const shown = posts.map((post) => ({ ...post, text: texts.get(post.id) ?? '' }));
  const lines: ActivityLine[] = [
    ...linesFromCanvas(shown, observed.events, observed.visits ?? []),
    ...notes.map(({ createdAt: at, text }) => ({ at, what: 'noted', text })),
    ...views.flatMap(linesFromCard),
    ...dismissals.map(({ at, threadId: cardId }) => ({ at, what: 'hid', cardId })),
  ];
  if (session.realUserId) {
    const entry = { actorId: session.realUserId, subjectId: studentId, detail: 'own activity' };
    await audit({ schoolId: school.id, courseId: stored.canvasId, action: 'export', ...entry });
  }

  const { say } = languageOf(session);
  const rows = sort(lines, ({ at }) => at).map(({ at, what, action = '', cardId, text = '' }) => [
    new Date(at).toISOString(),
    say(`activity.${what}`, { action }),
    titleOf(cardId ?? ''),
    text,
  ]);
  return download('my-activity.csv', toCsv([['time', 'activity', 'discussion', 'text'], ...rows]));
}

function linesFromCard({ cardId, shownAt, openedAt }: CardView): ActivityLine[] {
  const steps = [
    { at: shownAt, what: 'shown' },
    { at: openedAt, what: 'opened' },
  ];
  return steps.flatMap(({ at, what }) => (at === undefined ? [] : { at, what, cardId }));
}

function linesFromCanvas(posts: Post[], events: CourseEvent[], visits: Time[]): ActivityLine[] {
  return [
    ...posts.map(({ createdAt: at, parentId, threadId: cardId, text }) => {
      return { at, what: parentId === null ? 'posted' : 'replied', cardId, text };
    }),
    ...events
      .filter(({ action }) => !isReceived(action))
      .map(({ at, action }) => ({
        at,
        what: WHAT_OF_ACTION[action] ?? 'other',
        action: action.replaceAll('_', ' '),
      })),
    ...visits.map((at) => ({ at, what: 'visited' })),
  ];
}

function topicsByCard(course: CoursePart): Map<Id, Topic> {
  return new Map([
    ...course.topics.map((topic) => [cardIdOf({ kind: 'prompt', id: topic.id }), topic] as const),
    ...Array.from(threadsOf(course), ([id, { topic }]) => [id, topic] as const),
  ]);
}
