import type { CourseEvent, Id } from '../course/record.ts';
import {
  isEmpty,
  optionalIds,
  optionalRoles,
  parseColumn,
  requiredIds,
  toKeyword,
} from './cells.ts';
import type { Layout } from './header.ts';
import { enrol, matchUsers } from './roster.ts';
import type { Roster } from './roster.ts';
import { rowError } from './table.ts';
import type { Table } from './table.ts';
import { readTimes } from './times.ts';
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

/** The events of events files, oldest first and each once. Their users join the roster. */
export function readEvents(tables: Table[], roster: Roster, options: TimeOptions): CourseEvent[] {
  const events = ([] as CourseEvent[]).concat(
    ...tables.map((table) => readRows(table, roster, options)),
  );
  // The running total tells two likes in one second from one row that was exported twice.
  const totals = ([] as string[]).concat(...tables.map((table) => table.column('running_total')));
  const order = events.map((_, row) => row).sort((a, b) => events[a]!.at - events[b]!.at);

  const distinct: CourseEvent[] = [];
  const simultaneous = new Set<string>();
  for (const [place, row] of order.entries()) {
    const event = events[row]!;
    const isFirst = distinct.at(-1)?.at !== event.at;
    if (isFirst && simultaneous.size > 0) simultaneous.clear();
    if (!isFirst || events[order[place + 1] ?? -1]?.at === event.at) {
      const key = `${event.actorId}\n${event.action}\n${event.assetId ?? ''}\n${totals[row]!}`;
      if (simultaneous.has(key)) continue;
      simultaneous.add(key);
    }
    distinct.push(event);
  }
  return distinct;
}

function readRows(table: Table, roster: Roster, options: TimeOptions): CourseEvent[] {
  const userIds = requiredIds(table, 'user_id');
  const names = table.column('user_name');
  const roles = optionalRoles(table);
  const assetIds = optionalIds(table, 'asset_id');
  const times = readTimes(table, 'date', options);
  const actions = parseColumn(table, 'action', (cell, row) => {
    if (isEmpty(cell)) throw rowError(table, row, 'action is empty.');
    return CLICKSTREAM_NAMES.get(toKeyword(cell)) ?? toKeyword(cell);
  });

  const namesById = new Map<Id, string>();
  userIds.forEach((id, row) => namesById.get(id) || namesById.set(id, names[row]!));
  const actorIds = matchUsers(roster, namesById);
  return userIds.map((userId, row) => {
    const [actorId, at] = [actorIds.get(userId)!, times[row]!];
    enrol(roster, actorId, { name: names[row]!, role: roles[row]!, firstAt: at }, table, row);
    return { actorId, action: actions[row]!, at, assetId: assetIds[row]! };
  });
}
