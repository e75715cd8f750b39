import { stat } from 'node:fs/promises';
import { UserError } from '../system/user-error.ts';
import { findHeader, MAX_HEAD_LENGTH } from './header.ts';
import type { Layout } from './layouts.ts';
import { MOST_MEGABYTES, readBytes, streamOf, textOf } from './text.ts';
import type { TextOptions } from './text.ts';

interface Limit {
  megabytes: number;
  rows: number;
}

/** The analysis keeps far more for a post than for an event. */
const TEXT_LIMIT: Limit = { megabytes: 100, rows: 200_000 };
const EVENTS_LIMIT: Limit = { megabytes: MOST_MEGABYTES, rows: 3_000_000 };

/** No row that holds an id and a date is shorter, so a smaller file needs no count. */
const SHORTEST_ROW = 10;
const [QUOTE, NEWLINE, RETURN] = Buffer.from('"\n\r');

export function limitOf({ kind }: Layout): Limit {
  return kind === 'events' ? EVENTS_LIMIT : TEXT_LIMIT;
}

export function overLimit(path: string, layout: Layout, measure: keyof Limit): UserError {
  const most = limitOf(layout)[measure].toLocaleString('en');
  return new UserError(
    `${path} has over ${most} ${measure === 'rows' ? 'rows' : 'MB'}, the most that Kith reads from ${layout.name}. Keep one course or one term in it.`,
  );
}

/** Refuses a file before it is loaded. A pipe or a packed file hides its size, and is also judged as it is read. */
export async function refuseOversized(
  path: string,
  layouts: Layout[],
  { encoding }: TextOptions,
): Promise<void> {
  const size = (await stat(path).catch(() => null))?.size ?? 0;
  if (size <= TEXT_LIMIT.rows * SHORTEST_ROW) return;
  const head = await textOf(path, await readBytes(path, MAX_HEAD_LENGTH), { encoding });
  let header;
  try {
    header = findHeader(path, head, layouts);
  } catch (error) {
    if (size <= MOST_MEGABYTES * 1e6) throw error;
    throw new UserError(`${path} is over ${MOST_MEGABYTES} MB, the most that Kith reads.`);
  }
  const { layout, delimiter, end } = header;
  const { megabytes, rows } = limitOf(layout);
  if (size > megabytes * 1e6) throw overLimit(path, layout, 'megabytes');
  if (size <= rows * SHORTEST_ROW) return;
  const most = rows + head.slice(0, end).split('\n').length - 1;
  if (!(await hasMoreLines(path, most))) return;
  if (await hasMoreRows(path, delimiter.charCodeAt(0), most)) throw overLimit(path, layout, 'rows');
}

/** Far quicker than counting rows, and a file has no more rows than lines. */
async function hasMoreLines(path: string, most: number): Promise<boolean> {
  let lines = 1;
  for await (const bytes of streamOf(path, 1 << 20)) {
    for (let at = bytes.indexOf(NEWLINE!); at >= 0; at = bytes.indexOf(NEWLINE!, at + 1)) lines++;
    if (lines > most) return true;
  }
  return false;
}

/** Counts the line ends outside quotes, in a fraction of the time that parsing takes. */
async function hasMoreRows(path: string, delimiter: number, most: number): Promise<boolean> {
  let [rows, previous, isQuoted, wasQuoted] = [0, NEWLINE, false, false];
  const count = (chunk: Buffer): void => {
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (byte > QUOTE! || byte === delimiter) wasQuoted = false;
      else if (byte === 0 || byte === RETURN) continue;
      else if (byte === QUOTE) {
        const opens = !isQuoted && (wasQuoted || previous === delimiter || previous === NEWLINE);
        [wasQuoted, isQuoted] = [isQuoted, opens];
      } else if (byte === NEWLINE && !isQuoted && previous !== NEWLINE) rows++;
      previous = byte;
    }
  };
  for await (const chunk of streamOf(path, 1 << 18)) {
    count(chunk);
    if (rows > most) return true;
  }
  return rows + Number(previous !== NEWLINE) > most;
}
