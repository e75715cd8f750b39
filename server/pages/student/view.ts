import { z } from 'zod';
import type { Id } from '../../course/record.ts';
import { recordShown } from '../../store/observed/card-views.ts';
import type { Sealed } from '../../store/secrets.ts';
import { datesFor } from '../format/dates.ts';
import type { CourseContext } from '../shell/context.ts';
import { optional, parse, text } from '../shell/fields.ts';
import { page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { following } from '../updates/news.ts';
import { cardView, EXAMPLE_CARD } from './cards.ts';
import { contentsFor } from './contents.ts';
import { erasedPage } from './erased.ts';
import { studentKeyOf } from './student.ts';

const title = 'Conversations for you';
const studentQuery = z.object({ hidden: optional, place: text.transform(Number), done: optional });

/** Its cards count as shown. */
export async function ownPage(
  context: CourseContext,
  deletedNote: Sealed | null = null,
): Promise<PageReply> {
  const { stored, session, now } = context;
  const query = parse(studentQuery, context.query);
  const [erased, contents] = await Promise.all([
    erasedPage(context),
    contentsFor({ ...context, studentId: session.userId }, { seesDrafts: !session.readOnly }),
  ]);
  if (erased) return erased;

  const { cards, seen, timeZone } = contents;
  const newIds = cards.map(({ id }) => id).filter((id) => !seen.has(id));
  if (!session.readOnly) await recordShown(studentKeyOf(context), newIds, now);
  // They may have replied there, which Kith cannot know before it next reads Canvas.
  const justOpened = (id: Id): boolean =>
    (seen.get(id)?.openedAt ?? 0) > (stored.generation?.syncedAt ?? now);
  const dates = datesFor(session.timeZone ?? timeZone, timeZone, now);
  return page('student/index', {
    title,
    ...contents,
    cards: cards.map((card) => ({ ...cardView(card, dates, now), opened: justOpened(card.id) })),
    dates,
    example: session.role === 'test-student' && stored.settings.suggestions ? EXAMPLE_CARD : null,
    readOnly: session.readOnly,
    updates: following(context),
    hidden: query.hidden,
    hiddenPlace: Math.min(query.place, cards.length),
    done: query.done,
    deletedNote,
  });
}
