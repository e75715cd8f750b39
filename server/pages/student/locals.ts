import type { DateFormats } from '../format/dates.ts';
import type { PersonView } from '../format/person.ts';
import type { Following } from '../updates/news.ts';
import type { StudentCard } from './cards.ts';
import type { StudentPageContents } from './contents.ts';

interface CardsAndNotes extends Omit<StudentPageContents, 'cards'> {
  cards: (StudentCard & { opened: boolean })[];
  example: StudentCard | null;
  readOnly: boolean;
  /** The card that has just been hidden, and where it stood. */
  hidden: string | null;
  hiddenPlace: number;
  /** What the student has just done, for the page to confirm. */
  done: string | null;
  /** The note that has just been deleted, sealed, for Undo. */
  deletedNote: string | null;
}

export interface StudentLocals extends CardsAndNotes {
  dates: DateFormats;
  updates: Following;
}

export interface PreviewLocals extends CardsAndNotes {
  student: PersonView;
}
