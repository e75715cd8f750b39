// Moodle's log translates its event names, and has ids only in its descriptions, which stay English.
import type { Id } from '../course/record.ts';
import { isEmpty } from './cells.ts';
import type { Row, Table } from './table.ts';

const ACTOR = /^(?:the )?user (?:with (?:the )?(?:user ?)?id )?['"‘]?(-?\d+)/i;

const ACTIONS = new Map([
  ['created the discussion', 'discussion_topic'],
  ['created the post', 'discussion_entry'],
  ['submitted the submission', 'submit_assignment'],
]);
const ACTION = new RegExp(` has (${[...ACTIONS.keys()].join('|')}) `);

export function moodleActionOf(description: string): string | undefined {
  return ACTIONS.get(ACTION.exec(description)?.[1] ?? '');
}

/** Null for what Moodle did by itself. Someone whose id no row gives goes by their name. */
export function moodleUserReader(table: Table): (row: Row) => Id | null {
  const [nameOf, descriptionOf] = [table.cellOf('user_name'), table.cellOf('description')];
  const statedId = (row: Row): Id | undefined => ACTOR.exec(descriptionOf(row))?.[1];
  let idsByName: Map<string, Id> | undefined;
  const idOf = (name: string): Id => {
    if (!idsByName) {
      const ids = (idsByName = new Map<string, Id>());
      table.forEach((row) => {
        const id = ids.has(nameOf(row)) ? undefined : statedId(row);
        if (id !== undefined) ids.set(nameOf(row), id);
      });
    }
    return idsByName.get(name) ?? name;
  };
  return (row) => {
    const name = nameOf(row);
    const id = isEmpty(name) ? '0' : (statedId(row) ?? idOf(name));
    return Number(id) <= 0 ? null : id;
  };
}
