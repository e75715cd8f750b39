import { isErased } from '../../store/entered/erasures.ts';
import type { StudentKey } from '../../store/entered/goal-notes.ts';
import type { CourseContext } from '../shell/context.ts';
import { PageError } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse } from '../shell/serve.ts';
import type { PageHandler } from '../shell/serve.ts';

export function studentKeyOf({ stored, session }: CourseContext): StudentKey {
  return { courseKey: stored.key, studentId: session.userId };
}

/** Makes a route's handler out of one that stores something for the student who launched. */
export function studentPost(
  handle: (context: CourseContext, student: StudentKey) => Promise<PageReply>,
): PageHandler {
  return inCourse(async (context) => {
    if (await isErased(context.school.id, context.session.userId)) {
      const why = 'Your school has erased your data from Kith, so nothing new is kept.';
      throw new PageError(403, 'Nothing is stored for you', why);
    }
    return handle(context, studentKeyOf(context));
  });
}
