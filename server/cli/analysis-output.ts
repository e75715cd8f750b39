import { sort } from 'd3-array';
import { reasonInWords } from '../actions/suggestions/reason-words.ts';
import { wholeList } from '../analysis/flags/list.ts';
import type { Snapshot, StudentResult } from '../analysis/score.ts';
import { cardsShown } from '../analysis/suggestions/cards/cards.ts';
import { CARD_COUNT } from '../analysis/suggestions/thresholds.ts';
import type { Course } from '../course/course.ts';
import { indexById, peopleById } from '../course/people.ts';
import type { Id } from '../course/record.ts';
import { FLAG_LABELS } from '../pages/format/labels.ts';
import { printTable } from './output.ts';

/** Scripts rely on these names: add to them, but change none. */
export function analysisAsJson(course: Course, snapshot: Snapshot): object {
  const { asOf, students, attention } = snapshot;
  const shortListed = new Set(wholeList(snapshot, course.settings).listedIds);
  return {
    asOf: new Date(asOf).toISOString(),
    quiet: attention.quiet,
    students: students.map((student) => ({
      id: student.id,
      risk: student.risk,
      flagged: student.flags.length > 0,
      shortListed: shortListed.has(student.id),
      longGone: student.longGone,
      reasons: student.flags.map(({ reason }) => reason),
      flagKinds: student.flags.map(({ kind }) => kind),
      sociality: student.sociality,
      points: student.points,
      embedding: student.embedding,
      goalClass: student.goalClass,
      connectionClass: student.connectionClass,
      relevant: student.relevant,
      suggested: cardsShown(course, student.id, student.suggested).map(
        ({ target, reason, excerpt }) => ({
          thread: target.id,
          reason: reasonInWords(reason),
          excerpt,
        }),
      ),
    })),
  };
}

function nameOf(course: Course, id: Id): string {
  return peopleById(course).get(id)?.name ?? id;
}

function riskOf({ risk }: StudentResult): string {
  return `${Math.round(100 * risk)}%`;
}

/** As on the instructor's page: the short list, what did not fit, and then the long gone. */
function printAttention(course: Course, snapshot: Snapshot): void {
  const { listedIds, furtherIds, longGoneIds, kinds } = wholeList(snapshot, course.settings);
  const printGroup = (heading: string, ids: Id[]): void => {
    const rows = ids.flatMap((id) => {
      const student = indexById(snapshot.students).get(id);
      const flag = student?.flags[0];
      return flag
        ? [[nameOf(course, id), riskOf(student), FLAG_LABELS[flag.kind], flag.reason]]
        : [];
    });
    printTable([heading, 'Risk', 'Flag', 'Why'], rows);
  };

  const nobody = `Nobody ${longGoneIds.length > 0 ? 'within reach ' : ''}needs attention.`;
  if (listedIds.length > 0) printGroup('Needs attention', listedIds);
  else console.log(snapshot.attention.quiet ?? nobody);
  if (furtherIds.length > 0) console.log(`And ${furtherIds.length} more within reach.`);
  if (longGoneIds.length > 0) {
    const shownIds = longGoneIds.slice(0, course.settings.listLength);
    console.log();
    printGroup('Long gone', shownIds);
    const more = longGoneIds.length - shownIds.length;
    if (more > 0) console.log(`And ${more} more long gone.`);
  }
  const counts = kinds.map(({ kind, studentIds }) => `${FLAG_LABELS[kind]} ${studentIds.length}`);
  if (counts.length > 0) console.log(`\nAll flags: ${counts.join(', ')}.`);
}

export function printAnalysis(course: Course, snapshot: Snapshot): void {
  const { asOf, students } = snapshot;
  console.log(`Students as of ${new Date(asOf).toISOString()}: ${students.length}\n`);
  if (students.length === 0) return;
  printAttention(course, snapshot);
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
      'Flags',
      'Suggested threads',
    ],
    sort(students, ({ risk }) => -risk).map((student) => [
      nameOf(course, student.id),
      riskOf(student),
      student.points,
      student.sociality.assetsAuthored,
      student.sociality.peerAssetsVisited,
      student.sociality.totalAssetPopularity,
      student.goalClass,
      student.flags.map(({ kind }) => FLAG_LABELS[kind]).join(', ') || null,
      student.suggested
        .slice(0, CARD_COUNT)
        .map(({ target }) => target.id)
        .join(' ') || null,
    ]),
  );
  console.log('\nRisk is the chance of no exchange with a classmate in the next 14 days.');
}
