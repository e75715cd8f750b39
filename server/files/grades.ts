import { gainBetween } from '../course/grades.ts';
import type { Grades } from '../course/grades.ts';
import type { Id } from '../course/record.ts';
import { UserError } from '../system/user-error.ts';
import { cellReader, idReader, isEmpty } from './cells.ts';
import { GRADEBOOK, GRADES_LAYOUTS } from './layouts.ts';
import { quoted, readTable, rowError } from './table.ts';
import type { Row, Table } from './table.ts';
import type { TextOptions, Warn } from './text.ts';

/** Each student's grades. Canvas's gradebook export fits as it is, and gives the final score. */
export async function readGrades(
  path: string,
  options: TextOptions = {},
): Promise<Map<Id, Grades>> {
  const table = await readTable(path, GRADES_LAYOUTS, options);
  // An assignment in the gradebook may be graded by letter.
  const warn = table.layout === GRADEBOOK ? options.warn : undefined;
  const read = {
    id: idReader(table, 'user_id'),
    finalScore: scoreReader(table, 'final_score'),
    first: scoreReader(table, 'first_assessment', warn),
    second: scoreReader(table, 'second_assessment', warn),
    gain: scoreReader(table, 'grade_gain'),
  };
  const grades = new Map<Id, Grades>();
  table.forEach((row) => {
    // Its rows of points possible and posting policies, whose words are in the teacher's language.
    if (table.layout === GRADEBOOK && read.id(row) === null) return;
    const finalScore = read.finalScore(row);
    const gradeGain = read.gain(row) ?? gainBetween(read.first(row), read.second(row));
    if (finalScore === null && gradeGain === null) return;
    const id = read.id(row) ?? table.refuseEmpty(row, 'user_id');
    const earlier = grades.get(id);
    if (earlier && (earlier.finalScore !== finalScore || earlier.gradeGain !== gradeGain)) {
      throw rowError(row, `${quoted(id)} has other grades in an earlier row. Keep one row.`);
    }
    grades.set(id, { finalScore, gradeGain });
  });
  return grades;
}

function scoreReader(table: Table, name: string, warn?: Warn): (row: Row) => number | null {
  // Three digits after a comma could be decimals or thousands, unless another cell settles it.
  const hasDecimalCommas = table.column(name).some((cell) => /,(\d\d?|\d{4,})(?!\d)/.test(cell));
  let isWarned = false;
  return cellReader(table, name, (cell, row) => {
    // Canvas writes EX for excused work, and "(read only)" in its row of points possible.
    if (isEmpty(cell) || /^(ex|\(read only\))$/i.test(cell)) return null;
    const digits = cell
      .replace(/\s*%$/, '')
      .replace('−', '-')
      .replace(/[,.\s](?=\d{3}[.,]\d)/, '');
    const score = Number(hasDecimalCommas ? digits.replace(',', '.') : digits);
    if (digits !== '' && Number.isFinite(score)) return score;
    const fault = rowError(row, `${table.nameOf(name)} ${quoted(cell)} is not a clear number.`);
    if (!warn || /\d/.test(cell)) throw new UserError(`${fault.message} Write it like 87.5.`);
    if (!isWarned) warn(`${fault.message} Such cells count as no score.`);
    isWarned = true;
    return null;
  });
}
