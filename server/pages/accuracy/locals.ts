import type { RecordView } from './record.ts';
import type { ReplayView } from './replay.ts';

export interface AccuracyLocals {
  record: RecordView;
  replay: ReplayView | null;
  filtered: boolean;
}
