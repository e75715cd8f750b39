import { candidateFinder } from './candidates.ts';
import { scoreOf } from './combination.ts';
import type { Factorisation } from './factorisation.ts';
import { FEATURES, threadFeatures, writeRow } from './features.ts';
import type { ThreadFeatures } from './features.ts';
import type { ForumReplay, ForumStudent, ForumThread } from './forum.ts';
import { outlooksIn } from './student-features.ts';
import type { StudentFeatures } from './student-features.ts';
import type { Profiles } from '../types.ts';

/** A student's candidates with a row of features each. */
export interface CandidateRows {
  outlook: StudentFeatures;
  looks: ThreadFeatures[];
  rows: Float32Array;
}

type Prospector = (
  member: ForumStudent,
  mayJoin: (room: ForumThread) => boolean,
  also?: ForumThread[],
) => CandidateRows;

/** Serves training and today's suggestions alike. It holds until the forum advances. */
export function prospector(
  forum: ForumReplay,
  profiles: Profiles,
  factorisation: Factorisation,
): Prospector {
  const latestFirst = forum.rooms.toSorted((a, b) => b.lastAt - a.lastAt || b.index - a.index);
  const places = new Int32Array(latestFirst.length);
  latestFirst.forEach((room, place) => (places[room.index] = place));
  const findCandidates = candidateFinder(forum, latestFirst);
  const outlookOf = outlooksIn(forum, profiles);
  const known = new Array<ThreadFeatures | undefined>(latestFirst.length);
  const vectors = new Array<Float64Array | undefined>(latestFirst.length);

  return (member, mayJoin, also = []) => {
    const outlook = outlookOf(member);
    const rooms = findCandidates(member, outlook, mayJoin);
    for (const room of also) rooms.add(room);
    const looks = [...rooms].map(
      (room) => (known[room.index] ??= threadFeatures(forum, room, places[room.index]!)),
    );
    const student = factorisation.studentVector(member);
    const rows = new Float32Array(looks.length * FEATURES.length);
    looks.forEach((look, row) => {
      const thread = (vectors[look.room.index] ??= factorisation.threadVector(look.room));
      writeRow(rows, row * FEATURES.length, outlook, look, scoreOf(student, thread));
    });
    return { outlook, looks, rows };
  };
}
