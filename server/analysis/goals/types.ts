import type { Id } from '../../course/record.ts';

/** The best first. */
export const GOAL_CLASSES = ['setter', 'participant', 'bystander'] as const;

export type GoalClass = (typeof GOAL_CLASSES)[number];

export const CONNECTION_CLASSES = ['S1', 'S2', 'S3', 'S4', 'S5', 'S6', 'S7'] as const;

/** By the best class among those a student has answered: odd as last week, even newly reached. */
export type ConnectionClass = (typeof CONNECTION_CLASSES)[number];

export interface NoteVerdict {
  /** A goal note's id, a post's id, or `assignment-<id>-<student id>`. */
  noteId: Id;
  /** Of the text and any correction, so that an unchanged note is not judged again. */
  checksum: string;
  hasGoal: boolean;
  probability: number;
  /** Doubtful, or in another language, and not yet corrected by an instructor. */
  needsReview: boolean;
  /** Not in English, so the classifier has no opinion. */
  foreign: boolean;
  /** Where in the note's text the sentence that states the goal, or may do, starts and ends. */
  sentence: [number, number] | null;
}

export interface StudentGoals {
  goalClass: GoalClass;
  connectionClass: ConnectionClass;
  /** One entry for each week of `weeksOf`. */
  weeks: { goalClass: GoalClass; connectionClass: ConnectionClass }[];
  notes: NoteVerdict[];
}

export type Goals = Map<Id, StudentGoals>;
