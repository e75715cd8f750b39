import { DateTime, Info } from 'luxon';
import { DAY, HOUR, MINUTE, SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { UserError } from '../system/user-error.ts';
import { isEmpty } from './cells.ts';
import { quoted, rowError } from './table.ts';
import type { Row, Table } from './table.ts';
import type { Warn } from './text.ts';

type DateOrder = 'dmy' | 'mdy';

export interface TimeOptions {
  /** The course's zone: its weeks are cut in it, and times without an offset are read in it. */
  timeZone?: string;
  /** Needed only when no date in the file shows whether day or month comes first. */
  dateOrder?: DateOrder;
  warn?: Warn;
}

const ADVICE = 'Write it like 2024-03-25T14:30:00Z.';
const EARLIEST = Date.UTC(1990, 0);
const LATEST = Date.UTC(2100, 0);
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

const LONGEST_TIME = 60;

/** What the much quicker `Date.parse` gets right. It would take 30 February for a day in March. */
const SAFE_ISO =
  /^\d{4}-\d\d-([01]\d|2[0-8])T([01]\d|2[0-3]):\d\d:\d\d(\.\d{3})?(Z|[+-]\d\d:\d\d)$/;
/** Such as 20240325T143000Z, or with a zone's name in brackets. Without a day, luxon would take today's. */
const OTHER_ISO = /^\d{4}-?\d\d-?\d\dT\d/;
const CLOCK =
  /(?:T|,?\s+(?:at\s)?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*([a-z]{1,4})?\s*(?:([+-])(\d\d?):?(\d\d)?)?$/i;
/** Hours from UTC. CST is North America's. IST and BST each name several zones, and are left out. */
const ZONE_OFFSETS = new Map(
  Object.entries({
    ...{ Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3 },
    ...{ NST: -3.5, NDT: -2.5, AST: -4, ADT: -3, EST: -5, EDT: -4, CST: -6, CDT: -5 },
    ...{ MST: -7, MDT: -6, PST: -8, PDT: -7, AKST: -9, AKDT: -8, HST: -10 },
    ...{ AWST: 8, JST: 9, ACST: 9.5, ACDT: 10.5, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13 },
  }),
);
/** As Moodle writes a day in other languages: "lunes 4 de marzo de 2024". */
const FOREIGN_DAY = /(\d\d?) (?:de )?(\p{L}+) (?:de )?(\d{4})$/u;
const LANGUAGES = ['es', 'pt', 'fr', 'de', 'it', 'nl'];
const PLAIN_FORMATS = ['yyyy M d', 'yyyyMMdd', 'd MMM yy', 'd MMMM yy', 'MMM d yy', 'MMMM d yy'];
const ORDERED_FORMATS = { dmy: 'd M yy', mdy: 'M d yy' };

/** Reads dates and times in the spellings of programs and spreadsheets. */
export function timeReader(table: Table, name: string, options: TimeOptions): (row: Row) => Time {
  const cellOf = table.cellOf(name);
  const parse = timeParser(options.timeZone);
  let order = options.dateOrder;
  const orderFor = (row: Row): DateOrder => {
    order ??= evidentOrder(table.column(name));
    if (!order && table.layout.dateOrder) {
      order = table.layout.dateOrder;
      options.warn?.(
        `${table.path}: ${quoted(cellOf(row))} was read with the day first, as is usual in ${table.layout.name}. If the month comes first, add --date-order mdy.`,
      );
    }
    if (order) return order;
    const cause = `${table.nameOf(name)} ${quoted(cellOf(row))} could be day first or month first. Add --date-order dmy or --date-order mdy.`;
    throw rowError(row, cause);
  };
  return (row) => {
    const cell = cellOf(row);
    const time = parse(cell, () => orderFor(row));
    if (!Number.isNaN(time)) return time;
    const cause = cell === '' ? 'is empty' : `${quoted(cell)} is not a date that Kith can read`;
    throw rowError(row, `${table.nameOf(name)} ${cause}. ${ADVICE}`);
  };
}

export function optionalTimeReader(
  table: Table,
  name: string,
  options: TimeOptions,
): (row: Row) => Time | null {
  if (!table.has(name)) return () => null;
  const [cellOf, timeOf] = [table.cellOf(name), timeReader(table, name, options)];
  return (row) => (isEmpty(cellOf(row)) ? null : timeOf(row));
}

/** One time that was typed as the value of `option`. */
export function parseTime(option: string, value: string, options: TimeOptions = {}): Time {
  const refuse = (): never => {
    throw new UserError(`${option} ${quoted(value)} is not a clear date. ${ADVICE}`);
  };
  const order = (): DateOrder => options.dateOrder ?? evidentOrder([value]) ?? refuse();
  const time = timeParser(options.timeZone)(value.trim(), order);
  return Number.isNaN(time) ? refuse() : time;
}

/** Dots mean day first wherever they are used. Otherwise a number over 12 gives the day away. */
function evidentOrder(cells: string[]): DateOrder | undefined {
  for (const cell of cells) {
    const [, first, separator, second] = /^(\d\d?)([./-])\s?(\d\d?)[./-]/.exec(cell) ?? [];
    if (Number(second) > 12) return 'mdy';
    if (Number(first) > 12 || separator === '.') return 'dmy';
  }
  return undefined;
}

/**
 * Gives NaN for what is not a time. luxon takes microseconds a call, and a file has many rows but
 * few days, so it is asked once per day and the clock is added to that.
 */
function timeParser(timeZone = 'UTC'): (cell: string, order: () => DateOrder) => Time {
  if (!Info.normalizeZone(timeZone).isValid) {
    throw new UserError(`${quoted(timeZone)} is not a time zone. Use a name like Europe/Paris.`);
  }
  const midnights = new Map<string, Time>();
  const shifts = new Map<number, number>();
  const fromWall = (wall: number): Time => {
    const hour = Math.floor(wall / HOUR) * HOUR;
    const shift = remembered(shifts, hour, () => {
      const local = DateTime.fromMillis(hour, { zone: 'UTC', locale: 'en' }).setZone(timeZone, {
        keepLocalTime: true,
      });
      return local.toMillis() - hour;
    });
    return wall + shift;
  };

  const parse = (cell: string, order: () => DateOrder): Time => {
    const midnightOf = (day: string): Time =>
      remembered(midnights, day, () => parseDay(day, order));
    const clock = CLOCK.exec(cell);
    if (!clock && OTHER_ISO.test(cell))
      return DateTime.fromISO(cell, { zone: timeZone }).toMillis();
    if (!clock) return fromNumber(cell, fromWall) ?? fromWall(midnightOf(cell));
    const wall = midnightOf(cell.slice(0, clock.index)) + sinceMidnight(clock);
    const [, , , , , zone, sign, hours = 0, minutes = 0] = clock;
    if (!zone && !sign) return fromWall(wall);
    const named = zone ? (ZONE_OFFSETS.get(zone.toUpperCase()) ?? NaN) : 0;
    if (!sign || named !== 0) return sign ? NaN : wall - named * HOUR;
    return wall - (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
  return (cell, order) => {
    if (cell.length > LONGEST_TIME) return NaN;
    const time = SAFE_ISO.test(cell) ? Date.parse(cell) : parse(cell, order);
    return time >= EARLIEST && time < LATEST ? time : NaN;
  };
}

function parseDay(day: string, order: () => DateOrder): Time {
  const words = day
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)\w*|(?<=\d)(st|nd|rd|th)\b/gi, '')
    .replace(/[\s,./-]+/g, ' ')
    .trim();
  const formats = /^\d\d? \d\d? \d+$/.test(words) ? [ORDERED_FORMATS[order()]] : PLAIN_FORMATS;
  for (const format of formats) {
    const date = DateTime.fromFormat(words, format, { zone: 'UTC', locale: 'en-US' });
    if (date.isValid) return date.toMillis();
  }
  const foreign = FOREIGN_DAY.exec(words)?.slice(1).join(' ');
  for (const locale of foreign ? LANGUAGES : []) {
    const date = DateTime.fromFormat(foreign!, 'd MMMM yyyy', { zone: 'UTC', locale });
    if (date.isValid) return date.toMillis();
  }
  return NaN;
}

function sinceMidnight([, hours, minutes, seconds = '0', half]: RegExpExecArray): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), +seconds.replace(',', '.')];
  if (hour > (half ? 12 : 23) || minute > 59 || second >= 61) return NaN;
  const hourOfDay = half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  return hourOfDay * HOUR + minute * MINUTE + Math.round(second * SECOND);
}

/** A spreadsheet's day number, or Unix time in seconds or milliseconds. */
function fromNumber(cell: string, fromWall: (wall: number) => Time): Time | null {
  const digits = /^(\d+)([.,]\d+)?$/.exec(cell)?.[1]?.length;
  const value = Number(cell.replace(',', '.'));
  if (digits === 5)
    return fromWall(SPREADSHEET_EPOCH + Math.round((value * DAY) / SECOND) * SECOND);
  if (digits === 10) return Math.round(value * SECOND);
  return digits === 13 ? Math.round(value) : null;
}

function remembered<Key>(results: Map<Key, number>, key: Key, compute: () => number): number {
  let result = results.get(key);
  if (result === undefined) results.set(key, (result = compute()));
  return result;
}
