import type { ClassAttention } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import type { Receipt } from '../follow-ups/receipt.ts';
import type { Paging } from '../format/paging.ts';
import type { unsentMessages } from '../messages/unsent.ts';
import type { QueueView } from '../queue/state.ts';
import type { FollowedUp } from './followed-up.ts';
import type { Lead } from './lead.ts';
import type { Pulse } from './pulse.ts';
import type { AlikeQuestions } from './questions.ts';
import type { ShortList } from './short-list.ts';
import type { WaitingList, WaitingPost } from './waiting.ts';

export interface ThisWeekLocals {
  hasStudents: boolean;
  receipt: Receipt | null;
  justDone: QueueView | null;
  unsent: Awaited<ReturnType<typeof unsentMessages>>;
  noteDrafts: Map<Id, string>;
  lead: Lead | null;
  pulse: Pulse;
  list: ShortList;
  flagged: number;
  quiet: ClassAttention['quiet'];
  waiting: { list: WaitingList; counts: Record<WaitingList, number>; posts: WaitingPost[] };
  /** Titles. */
  unthreaded: string[];
  asking: { count: number; alike: AlikeQuestions[] };
  followedUp: FollowedUp;
  mayMessage: boolean;
}

export interface WaitingLocals {
  justDone: QueueView | null;
  waiting: ThisWeekLocals['waiting'];
  paging: Paging;
}

export interface QuestionsLocals {
  alike: AlikeQuestions[];
  /** The post whose like are listed, or '' for all questions. */
  like: string;
  paging: Paging;
}
