import type { z } from 'zod';
import type { CanvasClient, SomeRows } from './client.ts';
import { CanvasError, unlessUnread } from './errors.ts';
import type { CanvasCall } from './observer.ts';

/** What Kith has of a list. Unless it is whole, a row's absence means nothing. */
export interface Listing<Row> {
  rows: Row[];
  isWhole: boolean;
}

/** For a list that a sync can do without. */
export async function readListing<Row>(
  client: CanvasClient,
  call: CanvasCall,
  row: z.ZodType<Row>,
): Promise<Listing<Row>> {
  const some = await unlessUnread(client.listSome(call, row));
  return { rows: some?.rows ?? [], isWhole: some?.rejected.length === 0 };
}

/** For one that it cannot. A bad row is set aside, but a list of nothing else is not understood. */
export async function readEssential<Row>(
  client: CanvasClient,
  call: CanvasCall,
  row: z.ZodType<Row>,
): Promise<SomeRows<Row>> {
  const some = await client.listSome(call, row);
  if (some.rows.length === 0 && some.rejected.length > 1)
    throw new CanvasError('unexpected', call.route);
  return some;
}

/** The fresh rows, and the last good reading of any others. */
export function withKnown<Row>(fresh: Row[], known: Row[], keyOf: (row: Row) => string): Row[] {
  const keys = new Set(fresh.map(keyOf));
  return [...fresh, ...known.filter((row) => !keys.has(keyOf(row)))];
}
