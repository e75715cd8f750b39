import { greatest } from 'd3-array';
import Papa from 'papaparse';
import { UserError } from '../system/user-error.ts';

/** The columns of one kind of file. */
export interface Layout {
  kind: string;
  required: string[];
  optional: string[];
  /** Other names that a column may go by, in order of preference. */
  aliases?: Record<string, string[]>;
}

export interface Header {
  layout: Layout;
  delimiter: string;
  /** Every cell of the header row, trimmed. */
  names: string[];
  /** Where each of the layout's columns is, if the file has it. */
  indexes: Map<string, number>;
  /** The offset in the text at which the rows start. */
  end: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 50;
const MAX_HEAD_LENGTH = 100_000;

/**
 * The first row that names a layout's columns. Title rows and Excel's `sep=` line defeat guessing
 * the separator from the look of the file, so the right one is whichever yields that row.
 */
export function findHeader(path: string, text: string, layouts: Layout[]): Header {
  if (text.trim() === '') throw new UserError(`${path} is empty.`);
  const rejected: Header[] = [];
  let end = 0;
  for (const line of text.slice(0, MAX_HEAD_LENGTH).split('\n', MAX_TITLE_ROWS + 1)) {
    end += line.length + 1;
    const candidates = DELIMITERS.flatMap((delimiter) => readAs(layouts, line, delimiter, end));
    const header = candidates.find((candidate) => missingFrom(candidate).length === 0);
    if (header) return withoutTwins(path, header);
    rejected.push(...candidates);
  }
  throw new UserError(`${path} ${describeLack(rejected, layouts)}.`);
}

function withoutTwins(path: string, header: Header): Header {
  const simplified = header.names.map(simplify);
  for (const [name, index] of header.indexes) {
    if (simplified.lastIndexOf(simplified[index]!) !== index) {
      throw new UserError(`${path} has two columns named ${name}. Rename or remove one.`);
    }
  }
  return header;
}

/** A line as the header of each layout. */
function readAs(layouts: Layout[], line: string, delimiter: string, end: number): Header[] {
  const [cells = []] = Papa.parse<string[]>(line, { delimiter }).data;
  const names = cells.map((name) => name.trim());
  const simplified = names.map(simplify);
  const indexOf = (spellings: string[]): number =>
    spellings.map((name) => simplified.indexOf(simplify(name))).find((index) => index >= 0) ?? -1;
  return layouts.map((layout) => {
    const found = [...layout.required, ...layout.optional]
      .map((name) => [name, indexOf([name, ...(layout.aliases?.[name] ?? [])])] as const)
      .filter(([, index]) => index >= 0);
    return { layout, delimiter, names, indexes: new Map(found), end };
  });
}

/** "Post ID", "postId" and "post_id" are one name. */
function simplify(name: string): string {
  return name.toLowerCase().replace(/[\s"#*._\u200b-]/g, '');
}

function missingFrom({ layout, indexes }: Header): string[] {
  return layout.required.filter((name) => !indexes.has(name));
}

function describeLack(candidates: Header[], layouts: Layout[]): string {
  const needs = ({ kind, required }: Layout): string =>
    `${kind} files need the columns ${required.join(', ')}`;
  const nearest = greatest(candidates, ({ indexes }) => indexes.size);
  return nearest && nearest.indexes.size > 0
    ? `has no column ${missingFrom(nearest).join(' or ')}: ${needs(nearest.layout)}`
    : `has no header row that Kith knows: ${layouts.map(needs).join('; ')}`;
}
