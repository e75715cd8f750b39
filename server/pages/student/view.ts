import { loadCourse } from '../../actions/published/load-course.ts';
import { isUpdating } from '../../actions/sync/progress.ts';
import type { Id } from '../../course/record.ts';
import { recordShown } from '../../store/card-views.ts';
import { isErased } from '../../store/erasures.ts';
import type { StudentContext } from '../shell/reply.ts';
import { datesFor } from '../format/dates.ts';
import { cardView } from './cards.ts';
import { contentsFor } from './contents.ts';
import { studentKeyOf } from './student.ts';

/** The locals of `student/index`. Its cards count as shown. */
export async function ownPage(context: StudentContext): Promise<object> {
  const { course: stored, school, session, query, now } = context;
  const [erased, loaded] = await Promise.all([
    isErased(school.id, session.userId),
    stored.connection ? loadCourse(stored) : null,
  ]);
  if (erased) return { erased };

  const subject = { stored, loaded, studentId: session.userId, now };
  const contents = await contentsFor(subject, { seesDrafts: !session.readOnly });
  const { cards, optedOut, seen } = contents;
  const newIds = cards.map(({ id }) => id).filter((id) => !seen.has(id));
  if (!session.readOnly) await recordShown(studentKeyOf(context), newIds, now);
  // They may have replied there, which Kith cannot know before it next reads Canvas.
  const justOpened = (id: Id): boolean =>
    (seen.get(id)?.openedAt ?? 0) > (stored.generation?.syncedAt ?? now);
  const courseZone = loaded?.course.calendar.timeZone ?? 'UTC';
  const dates = datesFor(session.timeZone ?? courseZone, courseZone, now);
  // Cards must not shift under a reader's finger, so only a page that is waiting looks again.
  const waiting = !optedOut && (cards[0]?.target.kind ?? 'prompt') === 'prompt';
  return {
    ...contents,
    cards: cards.map((card) => ({ ...cardView(card, dates, now), opened: justOpened(card.id) })),
    dates,
    erased,
    readOnly: session.readOnly,
    refreshing: waiting && isUpdating(stored, now),
    hidden: query.get('hidden'),
    hiddenPlace: Math.min(Number(query.get('place')), cards.length),
    done: query.get('done'),
  };
}
