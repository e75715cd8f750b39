import { group } from 'd3-array';
import type { ClassCalendar } from '../course/calendar.ts';
import type { Course } from '../course/course.ts';
import { studentsOf } from '../course/people.ts';
import type { GoalNote, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { calendarOf } from '../course/weeks.ts';
import type { Models } from './fit.ts';
import { raiseFlags } from './flags/flags.ts';
import type { ClassAttention, StudentAttention } from './flags/types.ts';
import { classifyGoals } from './goals/classes.ts';
import { canvasNotesOf } from './goals/notes.ts';
import { measureLaterActivity } from './goals/outcomes.ts';
import type { LaterActivity } from './goals/outcomes.ts';
import type { StudentGoals } from './goals/types.ts';
import { wellConnectedIds } from './groups/connection.ts';
import { findWaitingThreads, measureParticipation } from './participation.ts';
import type { ParticipationCounts, ParticipationDetail, WaitingThread } from './participation.ts';
import { engagementPoints } from './points.ts';
import { measureSociality } from './sociality.ts';
import type { Sociality } from './sociality.ts';
import { joinsOf } from './suggestions/cards/impact.ts';
import type { JoinColumns } from './suggestions/cards/impact.ts';
import { suggestThreads } from './suggestions/suggest.ts';
import type { StudentSuggestions } from './suggestions/types.ts';

/** What lists show of a student. Every staff page loads it for the whole class, so it stays small. */
export interface StudentSummary
  extends StudentAttention, Pick<StudentGoals, 'goalClass' | 'connectionClass'> {
  id: Id;
  sociality: Sociality;
  points: number;
  wellConnected: boolean;
  participation: ParticipationCounts;
}

/** The rest, which a page loads only for the students and fields that it shows. */
export interface StudentDetail extends ParticipationDetail, Pick<StudentGoals, 'weeks' | 'notes'> {
  id: Id;
  /** Null where there is no evidence for one. */
  embedding: number[] | null;
  laterActivity: LaterActivity;
  joins: JoinColumns;
  /** Their goal notes in discussions and assignments. Those written in Kith are read afresh. */
  canvasNotes: Pick<GoalNote, 'id' | 'createdAt'>[];
}

export type StudentResult = StudentSummary & StudentDetail & StudentSuggestions;

/** What pages show of the class as a whole. */
export interface ClassResult extends ClassAttention {
  calendar: ClassCalendar;
  waitingThreads: WaitingThread[];
  hasSubmissions: boolean;
}

/** Ids and scores only. Pages join it with current text, audiences and choices. */
export interface Snapshot {
  asOf: Time;
  students: StudentResult[];
  attention: ClassResult;
}

/** What the last analysis with the same models published, by student. It saves work. */
export interface PreviousResults {
  details: ReadonlyMap<Id, Pick<StudentDetail, 'notes'>>;
  /** Without these, the whole class is ranked. */
  suggestions?: ReadonlyMap<Id, StudentSuggestions>;
}

/** Flags and suggestions for every enrolled student. Pure and seeded. */
export function score(course: Course, models: Models, previous?: PreviousResults): Snapshot {
  const { embedding } = models;
  const sociality = measureSociality(course);
  const points = engagementPoints(course);
  const goals = previous
    ? classifyGoals(
        course,
        [...previous.details.values()].flatMap(({ notes }) => notes),
      )
    : classifyGoals(course);
  const attention = raiseFlags(course, models.risk);
  const suggestions = suggestThreads(
    course,
    models.ranking,
    { embedding, goals, attention },
    previous?.suggestions,
  );
  const laterActivity = measureLaterActivity(course);
  const canvasNotes = group(canvasNotesOf(course), ({ authorId }) => authorId);
  const students = studentsOf(course).map(({ id }) => ({
    id,
    sociality: sociality.get(id)!,
    points: points.get(id)!,
    wellConnected: wellConnectedIds(course).has(id),
    joins: joinsOf(course, id),
    embedding: embedding.get(id) ?? null,
    laterActivity: laterActivity.get(id)!,
    canvasNotes: (canvasNotes.get(id) ?? []).map((note) => ({
      id: note.id,
      createdAt: note.createdAt,
    })),
    ...measureParticipation(course, id),
    ...attention.students.get(id)!,
    ...goals.get(id)!,
    ...suggestions.get(id)!,
  }));
  const overall = {
    ...attention.overall,
    calendar: calendarOf(course),
    waitingThreads: findWaitingThreads(course),
    hasSubmissions: course.duties.length > 0,
  };
  return { asOf: course.asOf, students, attention: overall };
}
