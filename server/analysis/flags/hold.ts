// Missing is not zero: while Kith lacks recent activity, a flag must also have held before it did.
import { min } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { isExcluded } from '../../course/threads.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { GIVES_WAY_TO } from './types.ts';
import type { Attention } from './types.ts';

/** So that one lasting fault does not stop flags for the rest of the term. */
const LONGEST_HOLD = 2 * WEEK;

const ON_HOLD =
  'Kith cannot read all of this course just now, so it is raising no new flags. The foot of this page says what is missing.';

/** When Kith last had all the activity that bears on today's flags. Null if it has it now. */
export function lastWholeAt(course: Course): Time | null {
  const times = course.gaps.flatMap(({ unseen, topicId }) => {
    const isRecent = unseen && unseen.from < course.asOf && course.asOf < unseen.to + LONGEST_HOLD;
    return isRecent && !isExcluded(course, topicId ?? '') ? unseen.from : [];
  });
  return min(times) ?? null;
}

/** Only the flags that `earlier` has too. An early warning stays one, and does not give way. */
export function withoutNewFlags(
  { students, overall }: Attention,
  earlier: Attention | null,
): Attention {
  const held = new Map(
    [...students].map(([id, student]) => {
      const before = earlier?.students.get(id)?.flags ?? [];
      const flags = student.flags.flatMap(({ kind, reason }) => {
        const raised = before.find(
          (flag) => kind === flag.kind || kind === GIVES_WAY_TO[flag.kind],
        );
        return raised ? { kind: raised.kind, reason } : [];
      });
      return [id, { ...student, flags }];
    }),
  );
  return {
    students: held,
    overall: {
      ...overall,
      order: overall.order.filter((id) => held.get(id)!.flags.length > 0),
      silentGroups: overall.silentGroups.filter(({ groupId }) =>
        earlier?.overall.silentGroups.some((group) => group.groupId === groupId),
      ),
      quiet: overall.quiet ?? ON_HOLD,
    },
  };
}
