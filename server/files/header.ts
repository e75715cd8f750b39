import { greatest } from 'd3-array';
import Papa from 'papaparse';
import { UserError } from '../system/user-error.ts';
import type { Layout } from './layouts.ts';

export interface Header {
  layout: Layout;
  delimiter: string;
  /** Every cell of the header row, trimmed. */
  names: string[];
  /** For each of the layout's columns that the file has, the places that fit it best. */
  places: Map<string, number[]>;
  /** The offset in the text at which the rows start. */
  end: number;
}

export const MAX_HEAD_LENGTH = 100_000;
const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_ROWS = 50;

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
  for (const [name, places] of header.places) {
    if (places.length > 1) {
      const spelling = header.layout.required[name] ?? header.layout.optional[name]!;
      throw new UserError(
        `${path} has two columns named ${spelling[0]!} (${places.map((place) => header.names[place]).join(', ')}). Rename or remove one.`,
      );
    }
  }
  return header;
}

/** A line as the header of each layout. */
function readAs(layouts: Layout[], line: string, delimiter: string, end: number): Header[] {
  const [cells = []] = Papa.parse<string[]>(line, { delimiter }).data;
  const names = cells.map((name) => name.trim());
  const whole = names.map(simplify);
  const stems = whole.map((name) => name.replace(/\(.*\)$/, ''));
  return layouts.map((layout) => {
    const places = new Map<string, number[]>();
    for (const [name, spellings] of Object.entries({ ...layout.required, ...layout.optional })) {
      const found = (layout.hasSuffixes ? [whole, stems] : [whole])
        .flatMap((forms) => spellings.map((spelling) => placesOf(simplify(spelling), forms)))
        .find(({ length }) => length > 0);
      if (found) places.set(name, found);
    }
    return { layout, delimiter, names, places, end };
  });
}

function placesOf(name: string, names: string[]): number[] {
  return names.includes(name) ? names.flatMap((each, place) => (each === name ? place : [])) : [];
}

/** "Post ID", "postId" and "post_id" are one name. */
function simplify(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s"'’#*._\u200b\ufeff-]/g, '');
}

function missingFrom({ layout, places }: Header): string[] {
  return Object.entries(layout.required).flatMap(([name, [spelling]]) =>
    places.has(name) ? [] : spelling!,
  );
}

function describeLack(candidates: Header[], layouts: Layout[]): string {
  const needs = ({ name, required }: Layout): string =>
    `${name} need the columns ${Object.values(required)
      .map(([spelling]) => spelling)
      .join(', ')}`;
  const nearest = greatest(
    candidates.filter(({ places }) => places.size > 0),
    (header) => header.places.size - missingFrom(header).length / 2,
  );
  if (nearest)
    return `has no column ${missingFrom(nearest).join(' or ')}: ${needs(nearest.layout)}`;
  const known = layouts.filter(
    (layout) => layouts.find(({ name }) => name === layout.name) === layout,
  );
  return `has no header row that Kith knows: ${known.map(needs).join('; ')}`;
}
