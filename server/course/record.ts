import type { CourseSettings } from './settings.ts';
import { DEFAULT_SETTINGS } from './settings.ts';
import type { Span, Time } from './time.ts';

/** Always a string: Canvas's ids can pass 2^53. */
export type Id = string;

export interface Person {
  id: Id;
  name: string;
  role: 'student' | 'staff';
  sectionIds: Id[];
  /** Oldest first. `to` is null while enrolled, else when they were first seen gone. */
  enrolments: { from: Time; to: Time | null }[];
  /** When they were seen in the course, oldest first. Null where the source does not tell. */
  visits: Time[] | null;
  /** Present only while the instructor has the grades comparison on. */
  finalScore?: number;
  /** Whose work they may see, for a current teacher or TA: everyone's, or these sections'. */
  teaches?: 'course' | Id[];
}

export interface Section {
  id: Id;
  name: string;
}

export interface Group {
  id: Id;
  name: string;
  /** The group set that it belongs to. */
  setId: Id;
  memberIds: Id[];
}

/** One way of being assigned a topic. */
export interface AudienceRule {
  to:
    | { kind: 'everyone' }
    | { kind: 'section'; id: Id }
    | { kind: 'group'; id: Id }
    | { kind: 'students'; ids: Id[] };
  opensAt: Time | null;
  /** After this the topic can be read but not replied to. */
  closesAt: Time | null;
}

/** What an audience was worked out from, so that Canvas can be asked whether it still holds. */
export interface AudienceBasis {
  /** A digest of the topic's settings, overrides and modules. */
  mark: string;
  /** Whether it also turns on a student's sections, groups or progress in the modules. */
  bySection: boolean;
  byGroup: boolean;
  byProgress: boolean;
}

export interface Audience {
  /** As last read. Empty for a draft and for an audience that has never been resolved. */
  rules: AudienceRule[];
  /** Absent for a file. */
  basis?: AudienceBasis;
  /** The last attempt to read it failed, so it is offered to nobody. */
  unconfirmed?: boolean;
  /** A prompt whose posts have no Reply button. */
  unthreaded?: boolean;
  closed: boolean;
  /** Replies are hidden from a student until they have posted. */
  postFirst: boolean;
}

/** The two dates of a requirement. */
export interface Deadlines {
  firstPostDueAt: Time | null;
  repliesDueAt: Time | null;
}

export interface Topic {
  id: Id;
  /** Each top-level entry under a `prompt` is a thread. An `open` topic is one thread. */
  kind: 'prompt' | 'open';
  title: string;
  /** A prompt's wording. An open topic's text is its first post. */
  text: string;
  createdAt: Time;
  /** The due date for most students. `Duty` has each student's own. */
  dueAt: Time | null;
  /** Canvas's own requirement, with the dates of those whom no override names. */
  checkpoints?: Deadlines & { replies: number };
  url: string | null;
  /** In a group discussion each group has a topic of its own, under one root. */
  group: { id: Id; rootTopicId: Id } | null;
  assignmentId: Id | null;
  /** An anonymous topic has no posts in the record. */
  anonymous: boolean;
  audience: Audience;
}

export interface Post {
  id: Id;
  topicId: Id;
  threadId: Id;
  /** The post that it answers. Null only for a thread's first post. */
  parentId: Id | null;
  /** Null when anonymous, deleted or erased. */
  authorId: Id | null;
  createdAt: Time;
  /** Plain text, with maths and media as `text-parts.ts` has them. Empty once deleted. */
  text: string;
  mentionIds: Id[];
  deleted: boolean;
}

/** All that is left of a deleted post is its place, which its replies keep. */
export function blanked<Content extends Partial<Post>>(post: Content): Content {
  return { ...post, authorId: null, text: '', mentionIds: [], deleted: true };
}

/** Activity other than posting, named in SuiteC's vocabulary. */
export interface CourseEvent {
  /** On a `get_*` action, the recipient. */
  actorId: Id;
  action: string;
  at: Time;
  /** The post, submission or page. Null when unknown, or when it would reveal an anonymous pair. */
  assetId: Id | null;
}

export interface Assignment {
  id: Id;
  title: string;
  dueAt: Time | null;
  takesText: boolean;
}

/** What one student owes on one assignment. */
export interface Duty {
  studentId: Id;
  assignmentId: Id;
  dueAt: Time | null;
  /** Their own dates, in a discussion with checkpoints. */
  checkpoints?: Deadlines;
  excused: boolean;
  submittedAt: Time | null;
  /** Present only for an assignment that is a goal prompt. */
  text?: string;
  /** Present only for the two assessments of the grades comparison. */
  score?: number;
}

/** Something that Kith could not read. It is named on the page and never becomes a flag. */
export interface Gap {
  source:
    | 'anonymous-topic'
    | 'anonymous-reviews'
    | 'topic'
    | 'audience'
    | 'groups'
    | 'sections'
    | 'submissions'
    | 'peer-reviews'
    | 'pages'
    | 'rubric-reviews'
    | 'roster'
    | 'term'
    | 'details'
    | 'last-activity';
  topicId: Id | null;
  /** A plain sentence for staff. */
  explanation: string;
  /** Canvas failed, and did not refuse, so it may well work next time. */
  isFault?: boolean;
  /** When students may have done things that Kith has not seen. */
  unseen?: Span;
}

/** Dates as the source gives them: they may be absent or absurd. `term.ts` makes sense of them. */
export interface Calendar {
  timeZone: string;
  startAt: Time | null;
  endAt: Time | null;
}

/** What a source, Canvas or a file, says about a course. */
export interface CourseFacts {
  name: string;
  calendar: Calendar;
  people: Person[];
  sections: Section[];
  groups: Group[];
  topics: Topic[];
  posts: Post[];
  events: CourseEvent[];
  assignments: Assignment[];
  duties: Duty[];
  gaps: Gap[];
}

export interface GoalNote {
  id: Id;
  authorId: Id;
  createdAt: Time;
  text: string;
}

/** An instructor's verdict on a note, which overrides the classifier's. */
export interface GoalCorrection {
  noteId: Id;
  hasGoal: boolean;
  at: Time;
}

/** A thread that a student said they are not interested in. */
export interface Dismissal {
  studentId: Id;
  threadId: Id;
  at: Time;
}

/** What people enter in Kith. No sync writes it. */
export interface CourseChoices {
  settings: CourseSettings;
  goalNotes: GoalNote[];
  goalCorrections: GoalCorrection[];
  dismissals: Dismissal[];
  /** They get no suggestions, and are not shown in anyone else's. */
  optedOutIds: Id[];
  /** They are never flagged: the opted out, where the school has chosen so. */
  unflaggedIds: Id[];
}

export type CourseRecord = CourseFacts & CourseChoices;

export function emptyFacts(): CourseFacts {
  return {
    name: '',
    calendar: { timeZone: 'UTC', startAt: null, endAt: null },
    people: [],
    sections: [],
    groups: [],
    topics: [],
    posts: [],
    events: [],
    assignments: [],
    duties: [],
    gaps: [],
  };
}

export function emptyRecord(): CourseRecord {
  return {
    ...emptyFacts(),
    settings: DEFAULT_SETTINGS,
    goalNotes: [],
    goalCorrections: [],
    dismissals: [],
    optedOutIds: [],
    unflaggedIds: [],
  };
}
