import type { CourseEvent, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { cellReader, idReader, isEmpty, roleReader, toKeyword } from './cells.ts';
import type { ListedRow } from './class-list.ts';
import { moodleActionOf, moodleUserReader } from './moodle-log.ts';
import { enrol, matchUsers } from './roster.ts';
import type { FileRoster } from './roster.ts';
import type { Table } from './table.ts';
import { timeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

/** SuiteC's clickstream, and SuiteC since its rewrite, have their own names for its activities. */
const OTHER_NAMES = new Map([
  ['asset_add', 'add_asset'],
  ['asset_like', 'like'],
  ['asset_view', 'view_asset'],
  ['assignment_submit', 'submit_assignment'],
  ['get_asset_like', 'get_like'],
  ['get_asset_view', 'get_view_asset'],
  ['whiteboard_export', 'export_whiteboard'],
  ['whiteboard_remix', 'remix_whiteboard'],
  ['get_whiteboard_remix', 'get_remix_whiteboard'],
  ['create_file_asset', 'add_asset'],
  ['create_link_asset', 'add_asset'],
  ['export_whiteboard_as_asset', 'export_whiteboard'],
  ['create_asset_comment', 'asset_comment'],
  ['like_asset', 'like'],
  ['dislike_asset', 'dislike'],
]);

interface Log {
  events: CourseEvent[];
  scoredActions: Set<string>;
  /** Each event's running total or description, which tells two likes in one second from one row saved twice. */
  totals: (number | string)[];
}

/** The events of events files, oldest first and each once. Their users join the roster. */
export function readEvents(
  tables: Table[],
  roster: FileRoster,
  classList: ListedRow[],
  options: TimeOptions,
): Pick<Log, 'events' | 'scoredActions'> {
  const log: Log = { events: [], scoredActions: new Set(), totals: [] };
  const users: FileRoster = new Map();
  for (const table of tables) readRows(table, log, users, options);

  const known = new Map<Id, { name: string }>(classList.map((row) => [row.id, row]));
  for (const [id, author] of roster) if (author.name || !known.has(id)) known.set(id, author);
  const matches = matchUsers(known, users);
  for (const [id, user] of users) enrol(roster, matches.get(id) ?? id, user);
  if (matches.size > 0) {
    for (const event of log.events) event.actorId = matches.get(event.actorId) ?? event.actorId;
  }
  return { events: withoutRepeats(log), scoredActions: log.scoredActions };
}

function readRows(
  table: Table,
  { events, totals, scoredActions }: Log,
  users: FileRoster,
  options: TimeOptions,
): void {
  const isMoodle = !table.has('user_id');
  const read = {
    userId: isMoodle ? moodleUserReader(table) : idReader(table, 'user_id'),
    name: table.cellOf('user_name'),
    role: roleReader(table),
    action: cellReader(table, 'action', (cell, row) =>
      isEmpty(cell) ? table.refuseEmpty(row, 'action') : toAction(cell),
    ),
    description: table.cellOf('description'),
    score: table.cellOf('score'),
    at: timeReader(table, 'date', options),
    assetId: idReader(table, 'asset_id'),
    total: table.cellOf('running_total'),
  };
  table.forEach((row) => {
    const actorId = read.userId(row);
    if (actorId === null) {
      if (isMoodle) return;
      table.refuseEmpty(row, 'user_id');
    }
    const description = read.description(row);
    const action = (description && moodleActionOf(description)) || read.action(row);
    if (Number(read.score(row))) scoredActions.add(action);
    const at = read.at(row);
    events.push({ actorId, action, at, assetId: read.assetId(row) });
    totals.push(description || Number(read.total(row)));
    const [name, role] = [read.name(row), read.role(row)];
    enrol(users, actorId, { name, role, firstAt: at, leftAt: null, place: row });
  });
}

function toAction(cell: string): string {
  const keyword = toKeyword(cell);
  return OTHER_NAMES.get(keyword) ?? keyword;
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
