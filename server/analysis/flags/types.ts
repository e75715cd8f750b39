import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';

/** The most pressing first. */
export const FLAG_KINDS = [
  'never-posted',
  'not-started',
  'fading',
  'slipping',
  'unanswered',
  'answers-nobody',
  'one-tie',
] as const;

export type FlagKind = (typeof FLAG_KINDS)[number];

/** An early warning gives way to the flag that it warned of. */
export const GIVES_WAY_TO: Partial<Record<FlagKind, FlagKind>> = {
  'not-started': 'never-posted',
  slipping: 'fading',
};

export interface Flag {
  kind: FlagKind;
  /** An observed fact in plain words. It names no classmate. */
  reason: string;
}

export interface StudentAttention {
  /** The probability of no exchange in the next 14 days. */
  risk: number;
  /** The most pressing first. Empty when nothing is the matter. */
  flags: Flag[];
  /** No post for four weeks of class, and no visit for two. They are kept off the short list. */
  longGone: boolean;
}

export interface ClassAttention {
  /** Every flagged student, by where a message can still help. `attentionList` divides it. */
  order: Id[];
  /** A silent group is flagged once. Its members are not flagged for the same silence. */
  silentGroups: { groupId: Id; reason: string }[];
  /** Why silence is not being counted, as a plain sentence. In a break, earlier flags still stand. */
  quiet: string | null;
}

export interface Attention {
  students: Map<Id, StudentAttention>;
  overall: ClassAttention;
}

/** A flag that staff were really shown. */
export interface RaisedFlag {
  studentId: Id;
  kind: FlagKind;
  raisedAt: Time;
}
