import type { Figure } from './figures.ts';

/** Each benchmark exports its `PARTS`. `npm run bench -- NAME:SECTION` runs one section of one. */
export interface Part {
  /** Several if they share their set-up, and none if the benchmark has no sections. */
  sections: string[];
  measure: (chosen: string[]) => Figure[] | Promise<Figure[]>;
}

/** For sections that share nothing. */
export function partsOf(sections: Record<string, Part['measure']>): Part[] {
  return Object.entries(sections).map(([name, measure]) => ({ sections: [name], measure }));
}
