import type { z } from 'zod';
import type { Misfit } from './observer.ts';

/**
 * Fields whose loss can show a student nothing more, and cannot make anyone look silent. One of
 * them that fails its schema is left out, and its row is kept.
 */
const DISPENSABLE: ReadonlySet<PropertyKey> = new Set([
  ...['name', 'title', 'html_url', 'time_zone', 'todo_date', 'user', 'participants'],
  ...['last_reply_at', 'discussion_subentry_count', 'rating_sum', 'updated_at'],
  ...['last_activity_at', 'grades', 'score', 'body', 'users', 'members_count'],
]);

type MisfitReport = (misfit: Omit<Misfit, 'route'>) => void;

/** The parsed row, less any dispensable field that does not fit. Undefined if more than that is amiss. */
export function fitted<T>(schema: z.ZodType<T>, row: unknown, report: MisfitReport): T | undefined {
  const first = schema.safeParse(row);
  if (first.success) return first.data;

  const { issues } = first.error;
  const misfits = issues.map((issue) => ({
    field: fieldAt(issue.path),
    expected: expectedBy(issue),
    found: typeOf(valueAt(row, issue.path)),
  }));
  for (const { path } of issues) {
    const depth = path.findLastIndex((key) => DISPENSABLE.has(key));
    const holder = depth < 0 ? null : valueAt(row, path.slice(0, depth));
    if (isObject(holder)) Reflect.deleteProperty(holder, path[depth] ?? '');
  }
  const second = schema.safeParse(row);
  for (const misfit of misfits) report({ ...misfit, lost: second.success ? 'field' : 'row' });
  return second.data;
}

function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'object' && value !== null;
}

function valueAt(json: unknown, path: PropertyKey[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), json);
}

function fieldAt(path: PropertyKey[]): string {
  return path
    .map((key) => (typeof key === 'number' ? '[]' : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}

function expectedBy(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return issue.expected;
  if (issue.code === 'invalid_format') return issue.format;
  if (issue.code !== 'invalid_union') return 'another value';
  return [...new Set(issue.errors.flat().map(expectedBy))].join(' or ');
}

function typeOf(value: unknown): string {
  if (value === undefined) return 'absent';
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}
