import { CANDIDATES } from '../thresholds.ts';
import type { Profiles } from '../types.ts';
import { candidateFinder } from './candidates.ts';
import type { CandidateLimits, ThreadFilter } from './candidates.ts';
import { scoreOf } from './combination.ts';
import type { Factorisation } from './factorisation.ts';
import { describeThread, FEATURES, writeRow } from './features.ts';
import type { Candidate, ThreadRankingFeatures } from './features.ts';
import type { ForumReplay, ForumStudent, ForumThread } from './forum.ts';
import { studentDescriber } from './student-features.ts';
import type { StudentRankingFeatures } from './student-features.ts';

/** A student's candidates with a row of features each. */
interface CandidateRows {
  /** It holds until the next student's rows are asked for. */
  ofStudent: StudentRankingFeatures;
  candidates: Candidate[];
  rows: Float32Array;
}

/** Serves training and today's suggestions alike. It holds until the forum advances. */
export function candidateRowsIn(
  forum: ForumReplay,
  profiles: Profiles,
  factorisation: Factorisation,
): (
  student: ForumStudent,
  mayJoin: ThreadFilter,
  given?: ForumThread[],
  limits?: CandidateLimits,
) => CandidateRows {
  const latestFirst = forum.threads.toSorted((a, b) => b.lastAt - a.lastAt || b.index - a.index);
  const places = new Int32Array(latestFirst.length);
  latestFirst.forEach(({ index }, place) => (places[index] = place));
  const findCandidates = candidateFinder(forum, latestFirst);
  const describeStudent = studentDescriber(forum, profiles);
  // Most threads of a long course are nobody's candidate, so each is described when first needed.
  const described = new Array<
    { features: ThreadRankingFeatures; vector: Float64Array } | undefined
  >(latestFirst.length);

  return (student, mayJoin, given = [], limits = CANDIDATES.usual) => {
    const ofStudent = describeStudent(student);
    const studentVector = factorisation.studentVector(student);
    const threads = findCandidates(ofStudent, mayJoin, given, limits);
    const rows = new Float32Array(threads.length * FEATURES.length);
    const candidates = threads.map((thread, row) => {
      const { features, vector } = (described[thread.index] ??= {
        features: describeThread(forum, thread, places[thread.index]!),
        vector: factorisation.threadVector(thread),
      });
      return writeRow(
        rows,
        row * FEATURES.length,
        ofStudent,
        features,
        scoreOf(studentVector, vector),
      );
    });
    return { ofStudent, candidates, rows };
  };
}
