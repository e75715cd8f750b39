import { sort } from 'd3-array';
import { shortList } from '../analysis/flags/flags.ts';
import type { Snapshot, StudentResult } from '../analysis/score.ts';
import { cardFor } from '../analysis/suggestions/cards/cards.ts';
import { offerContextOf } from '../analysis/suggestions/cards/eligibility.ts';
import { CARD_COUNT } from '../analysis/suggestions/thresholds.ts';
import type { Course } from '../course/course.ts';
import { peopleById } from '../course/people.ts';
import { printTable } from './output.ts';

/** Scripts rely on these names: add to them, but change none. */
export function analysisAsJson(course: Course, { asOf, students, attention }: Snapshot): object {
  const shortListed = new Set(shortList(attention, course.settings));
  return {
    asOf: new Date(asOf).toISOString(),
    quiet: attention.quiet,
    students: students.map((student) => ({
      id: student.id,
      risk: student.risk,
      flagged: student.flags.length > 0,
      shortListed: shortListed.has(student.id),
      reasons: student.flags.map(({ reason }) => reason),
      flagKinds: student.flags.map(({ kind }) => kind),
      sociality: student.sociality,
      points: student.points,
      embedding: student.embedding,
      goalClass: student.goalClass,
      connectionClass: student.connectionClass,
      relevant: student.relevant,
      suggested: student.suggested
        .slice(0, CARD_COUNT)
        .flatMap((suggestion) => cardFor(offerContextOf(course), student.id, suggestion) ?? [])
        .map(({ target, reason }) => ({ thread: target.id, reason })),
    })),
  };
}

export function printAnalysis(course: Course, { asOf, students, attention }: Snapshot): void {
  const nameOf = ({ id }: StudentResult): string => peopleById(course).get(id)?.name ?? id;
  const riskOf = ({ risk }: StudentResult): string => `${Math.round(100 * risk)}%`;
  const flagged = shortList(attention, course.settings).flatMap((id) =>
    students.filter((student) => student.id === id),
  );

  console.log(`Students as of ${new Date(asOf).toISOString()}: ${students.length}\n`);
  if (students.length === 0) return;
  if (flagged.length === 0) console.log(attention.quiet ?? 'Nobody needs attention.');
  else {
    printTable(
      ['Needs attention', 'Risk', 'Why'],
      flagged.map((student) => [
        nameOf(student),
        riskOf(student),
        student.flags[0]?.reason ?? null,
      ]),
    );
  }
  console.log();
  printTable(
    [
      'Everyone',
      'Risk',
      'Points',
      'Authored',
      'Visited',
      'Popularity',
      'Goals',
      'Suggested threads',
    ],
    sort(students, ({ risk }) => -risk).map((student) => [
      nameOf(student),
      riskOf(student),
      student.points,
      student.sociality.assetsAuthored,
      student.sociality.peerAssetsVisited,
      student.sociality.totalAssetPopularity,
      student.goalClass,
      student.suggested
        .slice(0, CARD_COUNT)
        .map(({ target }) => target.id)
        .join(' ') || null,
    ]),
  );
  console.log('\nRisk is the chance of no exchange with a classmate in the next 14 days.');
}
