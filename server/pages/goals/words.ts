import type { ConnectionClass, GoalClass } from '../../analysis/goals/types.ts';

export const GOAL_CLASS_WORDS: Record<GoalClass, string> = {
  setter: 'Has set a goal',
  participant: 'Wrote a note with no goal',
  bystander: 'Has written no goal note',
};

export const CONNECTION_WORDS: Record<ConnectionClass, string> = {
  S1: 'Talks with a goal setter',
  S2: 'Began talking with a goal setter this week',
  S3: 'Talks with a classmate whose note has no goal',
  S4: 'Began talking this week with a classmate whose note has no goal',
  S5: 'Talks only with classmates who have no note',
  S6: 'Began talking this week, only with classmates who have no note',
  S7: 'Has answered no classmate',
};
