const MAX_PADDING = 40;
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

export function printJson(value: unknown): void {
  // JSON itself escapes only the first 32 control characters.
  const escape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value).replace(UNPRINTABLE, escape));
}

export function warn(message: string): void {
  console.error(`kith: warning: ${printable(message)}`);
}

/** Blanks the characters by which users' text could steer a terminal or reorder a line. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, ' ');
}

/** Columns of numbers are right-aligned. A missing value is a dash. */
export function printTable(header: string[], rows: (string | number | null)[][]): void {
  const lines = [header, ...rows].map((row) => row.map((cell) => printable(String(cell ?? '-'))));
  const columns = header.map((_, column) => {
    const cells = lines.map((line) => line[column] ?? '');
    return {
      width: Math.min(
        MAX_PADDING,
        cells.reduce((most, cell) => Math.max(most, cell.length), 0),
      ),
      isNumeric: cells.slice(1).every((cell) => /^[+-]?[\d.]*%?$/.test(cell)),
    };
  });
  const align = (line: string[]): string =>
    columns
      .map(({ width, isNumeric }, column) =>
        (line[column] ?? '')[isNumeric ? 'padStart' : 'padEnd'](width),
      )
      .join('  ')
      .trimEnd();
  console.log(lines.map(align).join('\n'));
}
