import { isErased } from '../../store/erasures.ts';
import type { StudentKey } from '../../store/goal-notes.ts';
import { PageError } from '../shell/reply.ts';
import type { PageReply, StudentContext } from '../shell/reply.ts';

export function studentKeyOf({ course, session }: StudentContext): StudentKey {
  return { courseKey: course.key, studentId: session.userId };
}

/** Makes a route's handler out of one that stores something for the student who launched. */
export function studentPost(
  handle: (context: StudentContext, student: StudentKey) => Promise<PageReply>,
): (context: StudentContext) => Promise<PageReply> {
  return async (context) => {
    if (await isErased(context.school.id, context.session.userId)) {
      const why = 'Your school has erased your data from Kith, so nothing new is kept.';
      throw new PageError(403, 'Nothing is stored for you', why);
    }
    return handle(context, studentKeyOf(context));
  };
}
