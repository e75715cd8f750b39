import type { TieClass } from '../../analysis/goals/ties.ts';
import type { ConnectionClass, GoalClass } from '../../analysis/goals/types.ts';

export const GOAL_CLASS_WORDS: Record<GoalClass, string> = {
  setter: 'Has set a goal',
  participant: 'Wrote a note with no goal',
  bystander: 'Has written no goal note',
};

export const TIE_WORDS: Record<TieClass, string> = {
  setter: 'Talks with a goal setter',
  participant: 'Talks with someone whose note has no goal',
  bystander: 'Talks only with classmates who wrote no note',
  nobody: 'Has answered no classmate',
};

const NEWLY = ', since this week';

export const CONNECTION_WORDS: Record<ConnectionClass, string> = {
  S1: TIE_WORDS.setter,
  S2: TIE_WORDS.setter + NEWLY,
  S3: TIE_WORDS.participant,
  S4: TIE_WORDS.participant + NEWLY,
  S5: TIE_WORDS.bystander,
  S6: TIE_WORDS.bystander + NEWLY,
  S7: TIE_WORDS.nobody,
};
