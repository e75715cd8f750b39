import type { PersonView } from '../format/person.ts';
import type { Following } from '../updates/news.ts';
import type { StudentCard } from './cards.ts';
import type { StudentPageContents } from './contents.ts';

interface CardsAndNotes extends StudentPageContents {
  example: StudentCard | null;
  readOnly: boolean;
  /** Inside a discussion's prompt. */
  isEmbedded: boolean;
  /** The card that has just been hidden, and where it stood. */
  hidden: string | null;
  hiddenPlace: number;
  /** What the student has just done, for the page to confirm. */
  done: string | null;
  /** The note that has just been deleted, sealed, for Undo. */
  deletedNote: string | null;
}

export interface StudentLocals extends CardsAndNotes {
  updates: Following;
}

export interface PreviewLocals extends CardsAndNotes {
  student: PersonView;
}
