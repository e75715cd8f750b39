import { erasureStateOf } from '../../actions/records/find-student.ts';
import { languageOf } from '../format/language.ts';
import type { Visitor } from '../shell/context.ts';
import { page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';

/** Null for anyone but an erased student. It needs no session, which would store their name. */
export async function erasedPage({ school, session }: Visitor): Promise<PageReply | null> {
  if (session.audience !== 'student') return null;
  const state = await erasureStateOf(school.id, session.userId);
  if (state === 'none') return null;
  const language = languageOf(session);
  return page('student/erased', {
    title: language.say('title'),
    language,
    isDone: state === 'done',
  });
}
