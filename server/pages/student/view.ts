import { z } from 'zod';
import { recordShown } from '../../store/observed/card-views.ts';
import type { Sealed } from '../../store/secrets.ts';
import { languageOf } from '../format/language.ts';
import type { CourseContext } from '../shell/context.ts';
import { optional, parse, text } from '../shell/fields.ts';
import { page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { following } from '../updates/news.ts';
import { exampleCard } from './cards.ts';
import { contentsFor } from './contents.ts';
import { erasedPage } from './erased.ts';
import { studentKeyOf } from './student.ts';

const studentQuery = z.object({ hidden: optional, place: text.transform(Number), done: optional });

/** The whole page, or with a `reference` in its path, the embed. Its cards count as shown. */
export async function ownPage(
  context: CourseContext,
  { deletedNote, patience }: { deletedNote?: Sealed; patience?: number } = {},
): Promise<PageReply> {
  const { stored, session, params, now } = context;
  const query = parse(studentQuery, context.query);
  const language = languageOf(session);
  const { reference } = params;
  const [erased, contents] = await Promise.all([
    erasedPage(context),
    contentsFor(
      { ...context, studentId: session.userId, reference, patience },
      { language, timeZone: session.timeZone, seesDrafts: !session.readOnly },
    ),
  ]);
  if (erased) return erased;

  if (!session.readOnly) await recordShown(studentKeyOf(context), contents.newIds, now);
  const isEmbedded = reference !== undefined;
  return page(isEmbedded ? 'student/embed' : 'student/index', {
    title: language.say('title'),
    ...contents,
    example:
      session.role === 'test-student' && stored.settings.suggestions ? exampleCard(language) : null,
    readOnly: session.readOnly,
    isEmbedded,
    updates: following(context),
    hidden: query.hidden,
    hiddenPlace: Math.min(query.place, contents.cards.length),
    done: query.done,
    deletedNote: deletedNote ?? null,
  });
}
