import { group } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { namedExchangesOf } from '../../course/exchanges.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import { notesOf } from './notes.ts';
import { GOAL_CLASSES } from './types.ts';
import type { ConnectionClass, GoalClass, Goals, NoteVerdict, StudentGoals } from './types.ts';
import { verdictsOf } from './verdicts.ts';

/** When someone first reached each class. Infinity if they have not. */
type Reached = Record<GoalClass, Time>;

const CONNECTION: Record<GoalClass, { kept: ConnectionClass; new: ConnectionClass }> = {
  setter: { kept: 'S1', new: 'S2' },
  participant: { kept: 'S3', new: 'S4' },
  bystander: { kept: 'S5', new: 'S6' },
};

/** Goal and connection classes, dropped students included. A week uses what was known by its end. */
export const classifyGoals = memo((course: Course, earlier?: NoteVerdict[]): Goals => {
  const verdicts = verdictsOf(course, earlier ?? []);
  const notes = group(notesOf(course), (note) => note.authorId);
  const own = new Map<Id, Reached>();
  for (const { id, role } of course.people) {
    if (role !== 'student') continue;
    const written = notes.get(id) ?? [];
    own.set(id, {
      setter: written.find((note) => verdicts.get(note.id)!.hasGoal)?.createdAt ?? Infinity,
      participant: written[0]?.createdAt ?? Infinity,
      bystander: -Infinity,
    });
  }
  const followed = bestFollowed(course, own);
  const weeks = weeksOf(course);
  return new Map(
    [...own].map(([id, reached]): [Id, StudentGoals] => {
      const classesIn = (from: Time, to: Time): StudentGoals['weeks'][number] => ({
        goalClass: bestBefore(reached, to)!,
        connectionClass: connectionIn(followed.get(id), from, to),
      });
      return [
        id,
        {
          ...classesIn(weeks.at(-1)!.from, Infinity),
          weeks: weeks.map(({ from, to }, week) => classesIn(week === 0 ? -Infinity : from, to)),
          notes: (notes.get(id) ?? []).map((note) => verdicts.get(note.id)!),
        },
      ];
    }),
  );
});

/** When each student first followed someone of each class. Having answered stands in for following. */
function bestFollowed(course: Course, own: Map<Id, Reached>): Map<Id, Reached> {
  const followed = new Map<Id, Reached>();
  for (const { fromId, toId, at } of namedExchangesOf(course)) {
    const reached = followed.get(fromId) ?? {
      setter: Infinity,
      participant: Infinity,
      bystander: at,
    };
    const theirs = own.get(toId)!;
    reached.setter = Math.min(reached.setter, Math.max(at, theirs.setter));
    reached.participant = Math.min(reached.participant, Math.max(at, theirs.participant));
    followed.set(fromId, reached);
  }
  return followed;
}

function bestBefore(reached: Reached, time: Time): GoalClass | undefined {
  return GOAL_CLASSES.find((goalClass) => reached[goalClass] < time);
}

function connectionIn(followed: Reached | undefined, from: Time, to: Time): ConnectionClass {
  const best = followed && bestBefore(followed, to);
  return best ? CONNECTION[best][followed[best] < from ? 'kept' : 'new'] : 'S7';
}
