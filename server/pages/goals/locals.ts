import type { Paging } from '../format/paging.ts';
import type { JudgedNote, NoteView } from './notes.ts';
import type { Overview } from './overview.ts';
import type { TIE_WORDS } from './words.ts';

export interface GoalsLocals extends Overview {
  prompts: string[] | null;
  proposed: boolean;
  hasSubmissions: boolean;
  noteCount: number;
  reviewCount: number;
  lists: { value: string; label: string; notes: JudgedNote[] }[];
  show: string;
  notes: NoteView[];
  paging: Paging;
  saved: NoteView | null;
  tieWords: typeof TIE_WORDS;
}
