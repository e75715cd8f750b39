import type { Id } from '../../course/record.ts';

/** Unit vectors. A student with no evidence for one is absent. */
export type Embedding = Map<Id, number[]>;
