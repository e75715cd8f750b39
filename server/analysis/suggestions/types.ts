import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { Embedding } from '../embedding/types.ts';
import type { Goals } from '../goals/types.ts';

/** What the rest of the analysis knows about each student. */
export interface Profiles {
  embedding: Embedding;
  goals: Goals;
}

/** What of the student's own a thread is close to. */
export type Affinity = 'goal' | 'writing';

/** Where a subject is in a thread's opening, since results keep nobody's words. */
export interface SubjectPlace {
  start: number;
  end: number;
  /** The length of the text in which it was found. Another length means an edit. */
  within: number;
}

/** With all that a card needs beyond its own thread, so that a page loads no other. */
export interface Suggestion {
  /** Under post-first, before the student has posted, the offer is the prompt's topic. */
  target: { kind: 'thread' | 'prompt'; id: Id };
  affinity?: Affinity;
  /** A word or two of the opening post. With the affinity 'writing', the student used them too. */
  subject?: SubjectPlace;
  /** A classmate opened it, with whom the student has had no exchange. */
  unmet?: boolean;
  /** An earlier reply between the student and the thread's opener, and where it was. */
  tie?: { direction: 'received' | 'given'; topicId: Id };
  /** The student's own due date, while it is ahead. */
  dueAt?: Time;
}

export interface StudentSuggestions {
  /** The most relevant threads not yet joined, best first. */
  relevant: Id[];
  /** After the constraints, best first. Those past `CARD_COUNT` replace dismissed cards. */
  suggested: Suggestion[];
  /** A checksum of what they rest on, by which the next analysis tells whether they stand. */
  basis?: number;
}

/** One id for both kinds of target, since a Canvas topic and an entry can have the same number. */
export function cardIdOf({ kind, id }: Suggestion['target']): Id {
  return kind === 'prompt' ? `prompt-${id}` : id;
}

export type Suggestions = Map<Id, StudentSuggestions>;

/** One card that one student has had on their page, however many times. */
export interface CardView {
  studentId: Id;
  cardId: Id;
  /** The first time of each. */
  shownAt: Time;
  openedAt?: Time;
  /** When "Not interested" was last undone. */
  restoredAt?: Time;
}
