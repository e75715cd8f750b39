import type { CourseEvent, Id } from '../course/record.ts';
import { cellReader, idReader, isEmpty, refuseEmpty, roleReader, toKeyword } from './cells.ts';
import type { Layout } from './header.ts';
import { enrol, matchUsers } from './roster.ts';
import type { Roster } from './roster.ts';
import type { Row, Table } from './table.ts';
import { timeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

export const EVENTS: Layout = {
  kind: 'events',
  required: ['user_id', 'action', 'date'],
  optional: ['user_name', 'asset_id', 'role', 'running_total'],
};

/** SuiteC's clickstream has its own names for the activities that make or answer an asset. */
const CLICKSTREAM_NAMES = new Map([
  ['create_file_asset', 'add_asset'],
  ['create_link_asset', 'add_asset'],
  ['export_whiteboard_as_asset', 'export_whiteboard'],
  ['create_asset_comment', 'asset_comment'],
  ['like_asset', 'like'],
  ['dislike_asset', 'dislike'],
]);

interface Log {
  events: CourseEvent[];
  /** Each event's running total, which tells two likes in one second from one row saved twice. */
  totals: number[];
}

/** The events of events files, oldest first and each once. Their users join the roster. */
export function readEvents(tables: Table[], roster: Roster, options: TimeOptions): CourseEvent[] {
  const log: Log = { events: [], totals: [] };
  const users: Roster = new Map();
  for (const table of tables) readRows(table, log, users, options);

  const matches = matchUsers(roster, users);
  for (const [id, user] of users) enrol(roster, matches.get(id) ?? id, user);
  if (matches.size > 0) {
    for (const event of log.events) event.actorId = matches.get(event.actorId) ?? event.actorId;
  }
  return withoutRepeats(log);
}

function readRows(
  table: Table,
  { events, totals }: Log,
  users: Roster,
  options: TimeOptions,
): void {
  const read = {
    userId: idReader(table, 'user_id'),
    name: table.cellOf('user_name'),
    role: roleReader(table),
    action: cellReader(table, 'action', toAction),
    at: timeReader(table, 'date', options),
    assetId: idReader(table, 'asset_id'),
    total: table.cellOf('running_total'),
  };
  table.forEach((row) => {
    const actorId = read.userId(row) ?? refuseEmpty(row, 'user_id');
    const [action, at] = [read.action(row), read.at(row)];
    events.push({ actorId, action, at, assetId: read.assetId(row) });
    totals.push(Number(read.total(row)));
    enrol(users, actorId, { name: read.name(row), role: read.role(row), firstAt: at, row });
  });
}

function toAction(cell: string, row: Row): string {
  const keyword = isEmpty(cell) ? refuseEmpty(row, 'action') : toKeyword(cell);
  return CLICKSTREAM_NAMES.get(keyword) ?? keyword;
}

/** Also sorts by time, after which a repeat can only be among its actor's latest events. */
function withoutRepeats({ events, totals }: Log): CourseEvent[] {
  const keyOf = (index: number): string =>
    `${events[index]!.action}\n${events[index]!.assetId ?? ''}\n${totals[index]!}`;
  const order = events.map((_, index) => index).sort((a, b) => events[a]!.at - events[b]!.at);
  const latestMoments = new Map<Id, { first: number; keys?: Set<string> }>();
  const isNew = (index: number): boolean => {
    const { actorId, at } = events[index]!;
    const moment = latestMoments.get(actorId);
    if (!moment || events[moment.first]!.at !== at) {
      latestMoments.set(actorId, { first: index });
      return true;
    }
    const keys = (moment.keys ??= new Set([keyOf(moment.first)]));
    return keys.size < keys.add(keyOf(index)).size;
  };
  return order.filter(isNew).map((index) => events[index]!);
}
