import type { ClassAttention } from '../../analysis/flags/types.ts';
import type { Receipt } from '../follow-ups/receipt.ts';
import type { UnsentMessage } from '../messages/unsent.ts';
import type { FollowedUp } from './followed-up.ts';
import type { Pulse } from './pulse.ts';
import type { ShortList } from './short-list.ts';
import type { Waiting } from './waiting.ts';

export interface SilentGroupView {
  name: string;
  reason: string;
  messagePath: string;
}

export interface ThisWeekLocals {
  hasStudents: boolean;
  receipt: Receipt | null;
  unsent: UnsentMessage[];
  noteDrafts: Map<string, string>;
  pulse: Pulse;
  list: ShortList;
  flagged: number;
  quiet: ClassAttention['quiet'];
  silentGroups: SilentGroupView[];
  waiting: Waiting;
  followedUp: FollowedUp;
  mayMessage: boolean;
}
