import type { Time } from '../../course/time.ts';
import type { Chart } from '../charts/plot.ts';
import type { Receipt } from '../follow-ups/receipt.ts';
import type { LabelledFlag } from '../follow-ups/state.ts';
import type { PersonView } from '../format/person.ts';
import type { PostView } from '../participation/posts.ts';
import type { Partner } from './activity.ts';
import type { Comparison } from './comparison.ts';
import type { GoalsView } from './goals.ts';
import type { HistoryEntry } from './history.ts';
import type { Moment } from './timeline.ts';

export interface ProfileLocals {
  portrait: PersonView;
  receipt: Receipt | null;
  sections: string[];
  lastSeenAt: Time | undefined;
  flags: LabelledFlag[];
  /** The post of theirs that nobody has answered. */
  replyUrl: string | null;
  referral: string | null;
  /** Null when their opt-out stops Kith from pointing them out. */
  risk: number | null;
  chart: Chart | null;
  timeline: Moment[];
  comparisons: Comparison[];
  partners: Partner[];
  waiting: PostView[];
  waitingCount: number;
  goals: GoalsView;
  history: HistoryEntry[];
  noteDrafts: Map<string, string>;
  mayMessage: boolean;
}
