import { hash } from 'node:crypto';
import type { Model } from 'mongoose';
import { number, text } from '../fields.ts';
import type { Fields } from '../fields.ts';
import { courseCollection, REBUILDABLE } from '../owned.ts';

/** What every rebuildable document has beside its row. A document is never changed. */
export interface Stamp {
  courseKey: string;
  /** Names the row within its course and collection. */
  key: string;
  /** The job that wrote it. */
  epoch: number;
  /** Of the row, so that an unchanged one is not written again. */
  digest: string;
}

export interface Rebuildable<Row = object> {
  name: string;
  model: Model<Stamp>;
  fieldNames: (keyof Row & string)[];
}

/** The rows that a publication is to hold in one collection, by key. */
export interface RowSet {
  collection: Pick<Rebuildable, 'name' | 'model'>;
  /** A row whose digest is known need be made only if it is to be written. */
  rows: { key: string; make: () => object; digest?: string }[];
}

/** The key of a collection's only row in a course. */
export const ONLY = '';

const declared: Pick<Rebuildable, 'name' | 'model'>[] = [];

/** `lookUps` are the fields by which rows are searched for within a course. */
export function rebuildable<Row>(
  name: string,
  fields: Fields<Row>,
  lookUps: (keyof Row & string)[] = [],
): Rebuildable<Row> {
  const model = courseCollection<Stamp>(
    REBUILDABLE + name,
    { key: text, epoch: number, digest: text, ...fields },
    [
      [{ courseKey: 1, key: 1, epoch: 1, digest: 1 }],
      ...lookUps.map((field): [Record<string, 1>] => [{ courseKey: 1, [field]: 1 }]),
    ],
  );
  declared.push({ name, model });
  return { name, model, fieldNames: Object.keys(fields) as (keyof Row & string)[] };
}

export function everyRebuildable(): RowSet['collection'][] {
  return declared;
}

/** Takes from each value the fields that the collection declares. */
export function rowsFor<Row, Value extends Row>(
  collection: Rebuildable<Row>,
  values: readonly Value[],
  keyOf: (value: Value, index: number) => string = () => ONLY,
): RowSet {
  const rowOf = (value: Value): object => {
    const row: Partial<Row> = {};
    for (const name of collection.fieldNames) {
      if (value[name] !== undefined) row[name] = value[name];
    }
    return row;
  };
  const rows = values.map((value, index) => ({
    key: keyOf(value, index),
    make: () => rowOf(value),
  }));
  return { collection, rows };
}

/** Keys that sort as their numbers do. */
export function keyAt(index: number): string {
  return String(index).padStart(4, '0');
}

export const keyInOrder = (_row: unknown, index: number): string => keyAt(index);

export const idOf = ({ id }: { id: string }): string => id;

export function digestOf(row: object): string {
  return hash('sha256', JSON.stringify(row), 'base64url').slice(0, 16);
}
