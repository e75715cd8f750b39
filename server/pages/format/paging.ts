import { z } from 'zod';
import { pageNumber, parse } from '../shell/fields.ts';

/** What `parts/paging` draws. */
export interface Paging {
  number: number;
  pages: number;
}

/** The page of `items` that the query asks for, or the last if there are fewer. */
export function paged<Item>(
  items: Item[],
  query: unknown,
  size: number,
): { shown: Item[]; paging: Paging } {
  const pages = Math.max(1, Math.ceil(items.length / size));
  const number = Math.min(pages, parse(z.object({ page: pageNumber }), query).page);
  return { shown: items.slice((number - 1) * size, number * size), paging: { number, pages } };
}
