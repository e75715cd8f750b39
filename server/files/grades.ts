import { gainBetween } from '../course/grades.ts';
import type { Grades } from '../course/grades.ts';
import type { Id } from '../course/record.ts';
import { cellReader, idReader, isEmpty, refuseEmpty } from './cells.ts';
import type { Layout } from './header.ts';
import { quoted, readTable, rowError } from './table.ts';
import type { Row, Table } from './table.ts';

const GRADES: Layout = {
  kind: 'grades',
  required: ['user_id', 'final_score'],
  optional: ['first_assessment', 'second_assessment', 'grade_gain'],
  aliases: {
    user_id: ['student_id', 'author_id', 'id'],
    first_assessment: ['midterm_paper', 'midterm'],
    second_assessment: ['final_paper'],
  },
};

/** Each student's grades. Canvas's gradebook export fits as it is, and gives the final score. */
export async function readGrades(path: string): Promise<Map<Id, Grades>> {
  const table = await readTable(path, [GRADES]);
  const read = {
    id: idReader(table, 'user_id'),
    finalScore: scoreReader(table, 'final_score'),
    first: scoreReader(table, 'first_assessment'),
    second: scoreReader(table, 'second_assessment'),
    gain: scoreReader(table, 'grade_gain'),
  };
  const grades = new Map<Id, Grades>();
  table.forEach((row) => {
    const finalScore = read.finalScore(row);
    const gradeGain = read.gain(row) ?? gainBetween(read.first(row), read.second(row));
    if (finalScore === null && gradeGain === null) return;
    const id = read.id(row) ?? refuseEmpty(row, 'user_id');
    const earlier = grades.get(id);
    if (earlier && (earlier.finalScore !== finalScore || earlier.gradeGain !== gradeGain)) {
      throw rowError(row, `${quoted(id)} has other grades in an earlier row. Keep one row.`);
    }
    grades.set(id, { finalScore, gradeGain });
  });
  return grades;
}

function scoreReader(table: Table, name: string): (row: Row) => number | null {
  // Three digits after a comma could be decimals or thousands, unless another cell settles it.
  const hasDecimalCommas = table.column(name).some((cell) => /,(\d\d?|\d{4,})(?!\d)/.test(cell));
  return cellReader(table, name, (cell, row) => {
    // Canvas writes EX for excused work, and "(read only)" in its row of points possible.
    if (isEmpty(cell) || /^(ex|\(read only\))$/i.test(cell)) return null;
    const digits = cell.replace(/\s*%$/, '').replace('−', '-');
    const score = Number(hasDecimalCommas ? digits.replace(',', '.') : digits);
    if (digits !== '' && Number.isFinite(score)) return score;
    throw rowError(row, `${name} ${quoted(cell)} is not a clear number. Write it like 87.5.`);
  });
}
