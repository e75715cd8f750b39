import { isErased } from '../../store/erasures.ts';
import type { StudentKey } from '../../store/goal-notes.ts';
import { Refusal } from '../route.ts';
import type { Reply, StudentContext } from '../route.ts';

export function studentKeyOf({ course, session }: StudentContext): StudentKey {
  return { courseKey: course.key, studentId: session.userId };
}

/** Makes a route's handler out of one that stores something for the student who launched. */
export function studentPost(
  handle: (context: StudentContext, student: StudentKey) => Promise<Reply>,
): (context: StudentContext) => Promise<Reply> {
  return async (context) => {
    if (await isErased(context.school.id, context.session.userId)) {
      const why = 'Your school has erased your data from Kith, so nothing new is kept.';
      throw new Refusal(403, 'Nothing is stored for you', why);
    }
    return handle(context, studentKeyOf(context));
  };
}
