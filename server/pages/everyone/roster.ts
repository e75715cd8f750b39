import { sort } from 'd3-array';
import { z } from 'zod';
import { summaryOf } from '../../actions/published/load.ts';
import type { StudentSummary } from '../../analysis/score.ts';
import { memo } from '../../course/memo.ts';
import type { Person } from '../../course/record.ts';
import { reconnectedFirst } from '../follow-ups/order.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text } from '../shell/fields.ts';

export interface Column {
  key: string;
  label: string;
  valueOf: (summary: StudentSummary) => number;
}

/** The columns that sort by a figure. Each starts with the lowest, where the need is. */
export const COLUMNS: Column[] = [
  {
    key: 'last',
    label: 'Last exchange',
    valueOf: ({ participation }) => participation.lastExchangeAt ?? 0,
  },
  { key: 'posts', label: 'Posts', valueOf: ({ participation }) => participation.posts },
  {
    key: 'given',
    label: 'Answers given',
    valueOf: ({ participation }) => participation.given,
  },
  {
    key: 'received',
    label: 'Answers received',
    valueOf: ({ participation }) => participation.received,
  },
  { key: 'points', label: 'Points', valueOf: ({ points }) => points },
];

const SHOWS = ['all', 'flagged', 'followed-up'] as const;

/** Which students the reader asked for, and in what order. */
export interface RosterQuery {
  q: string;
  show: (typeof SHOWS)[number];
  /** `name`, `status`, or a column's key. */
  sort: string;
  order: 'ascending' | 'descending';
}

const rosterFields = z.object({
  q: text.transform((words) => words.slice(0, 100)),
  show: z.enum(SHOWS).catch('all'),
  sort: z
    .enum(['name', 'status', ...COLUMNS.map(({ key }) => key)])
    .nullable()
    .catch(null),
  order: z.enum(['ascending', 'descending']).catch('ascending'),
});

export function readRosterQuery(query: unknown): RosterQuery {
  const { q, show, sort, order } = parse(rosterFields, query);
  return { q, show, sort: sort ?? (show === 'all' ? 'name' : 'status'), order };
}

/** Letters that are no plain letter with a mark, as people type them who lack the key. */
const TYPED_AS: Record<string, string> = {
  ı: 'i',
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ə: 'e',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
};

/** So that "jose obrien" finds "José O’Brien", and "yilmaz" finds "Yılmaz". */
function searchable(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{P}ʻʼ]/gu, '')
    .replace(/\p{L}/gu, (letter) => TYPED_AS[letter] ?? letter);
}

const searchableNamesOf = memo(
  ({ students }: Scope) => new Map(students.map(({ id, name }) => [id, searchable(name)])),
);

export function findStudents(staff: Staff, state: FollowUpState, query: RosterQuery): Person[] {
  const words = query.q.split(/[\s,，.-]+/).map(searchable);
  const shown = {
    all: null,
    flagged: new Set(state.flaggedIds),
    'followed-up': state.latestFollowUps,
  }[query.show];
  const found = sorted(staff, state, query).filter(
    ({ id }) =>
      (shown?.has(id) ?? true) &&
      words.every((word) => searchableNamesOf(staff.scope).get(id)?.includes(word)),
  );
  return query.order === 'descending' ? found.reverse() : found;
}

function sorted(staff: Staff, state: FollowUpState, { sort: key, show }: RosterQuery): Person[] {
  const { scope } = staff;
  if (key === 'status') {
    const ids =
      show === 'followed-up'
        ? reconnectedFirst(staff, state).map(({ studentId }) => studentId)
        : state.flaggedIds;
    const ranks = new Map(ids.map((id, rank) => [id, rank]));
    const ranked = scope.students.filter(({ id }) => ranks.has(id));
    const others = scope.students.filter(({ id }) => !ranks.has(id));
    return [...sort(ranked, ({ id }) => ranks.get(id)), ...others];
  }
  const column = COLUMNS.find((candidate) => candidate.key === key);
  if (!column) return scope.students;
  return sort(scope.students, ({ id }) => column.valueOf(summaryOf(staff.summaries, id)));
}
