import type { ConnectionClass, GoalClass } from './types.ts';

/** The best class that a student follows, whether newly or not. */
export type TieClass = GoalClass | 'nobody';

export const TIES: TieClass[] = ['setter', 'participant', 'bystander', 'nobody'];

export const TIE_OF: Record<ConnectionClass, TieClass> = {
  S1: 'setter',
  S2: 'setter',
  S3: 'participant',
  S4: 'participant',
  S5: 'bystander',
  S6: 'bystander',
  S7: 'nobody',
};
