import type { CourseEvent, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { cellReader, idReader, isEmpty, refuseEmpty, roleReader, toKeyword } from './cells.ts';
import type { Layout } from './header.ts';
import { enrol, matchUsers } from './roster.ts';
import type { FileRoster } from './roster.ts';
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
export function readEvents(
  tables: Table[],
  roster: FileRoster,
  options: TimeOptions,
): CourseEvent[] {
  const log: Log = { events: [], totals: [] };
  const users: FileRoster = new Map();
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
  users: FileRoster,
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
    const action = read.action(row);
    const at = read.at(row);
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
  const order = events.map((_, index) => index).sort((a, b) => events[a]!.at - events[b]!.at);
  const kept: CourseEvent[] = [];
  // Each actor's first event of their latest moment, and their others once there are any.
  const moments = new Map<Id, { at: Time; first: number; keys: Set<string> | null }>();
  const keyOf = (index: number): string =>
    `${events[index]!.action}\n${events[index]!.assetId ?? ''}\n${totals[index]!}`;
  for (const index of order) {
    const event = events[index]!;
    let moment = moments.get(event.actorId);
    if (!moment) moments.set(event.actorId, (moment = { at: NaN, first: index, keys: null }));
    if (moment.at === event.at) {
      const keys = (moment.keys ??= new Set([keyOf(moment.first)]));
      if (keys.size === keys.add(keyOf(index)).size) continue;
    } else {
      moment.at = event.at;
      moment.first = index;
      moment.keys = null;
    }
    kept.push(event);
  }
  return kept;
}
