import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { Clock } from './clock.ts';

/** One school's Canvas, in Canvas's own terms. Every time is a whole second. */
export interface World {
  name: string;
  clock: Clock;
  /** Gives every object an id past 2^53. Otherwise only every fifth user has one. */
  longIds: boolean;
  lastId: number;
  users: Map<Id, User>;
  courses: SimCourse[];
  conversations: Conversation[];
}

export interface User {
  id: Id;
  name: string;
  timeZone: string;
  highContrast: boolean;
  /** The help desk has a role in the root account, but few permissions. */
  admin: 'root' | 'help-desk' | 'sub-account' | null;
  ltiIds: SimLtiIds;
  pastLtiIds: (SimLtiIds & { courseId: Id })[];
  mergedIntoId: Id | null;
}

/** A user's ids in LTI 1.3 and in LTI 1.1. */
export interface SimLtiIds {
  subject: string;
  legacy: string;
}

export interface SimCourse {
  world: World;
  id: Id;
  name: string;
  code: string;
  timeZone: string;
  startAt: Time | null;
  endAt: Time | null;
  /** Students take part within the course's dates, and not the term's. */
  restrictToDates?: boolean;
  /** Courses share a term by giving the same `id`. Without one, each has a term of its own. */
  term?: Partial<SimParticipation> & {
    id?: Id;
    name?: string;
    forStudents?: Partial<SimParticipation>;
  };
  /** Absent for a course in the root account. */
  subAccount?: { id: Id; name: string };
  published: boolean;
  sections: { id: Id; name: string; dates?: SimParticipation }[];
  /** By user. A user has one row for each section and role. */
  enrolments: Map<Id, SimEnrolment[]>;
  groupSets: GroupSet[];
  topics: Map<Id, SimTopic>;
  modules: SimModule[];
  assignments: SimAssignment[];
  pages: Page[];
}

/** The only time in which students may take part. */
export interface SimParticipation {
  startAt: Time;
  endAt: Time;
}

export type SimRole = 'student' | 'teacher' | 'ta' | 'designer' | 'observer' | 'test-student';

export type Permission =
  | 'read_reports'
  | 'view_all_grades'
  | 'moderate_forum'
  | 'manage_assignments_edit'
  | 'manage_wiki_update'
  | 'manage_tags_manage'
  | 'send_messages';

export interface SimEnrolment {
  id: Id;
  userId: Id;
  role: SimRole;
  sectionId: Id;
  state: 'active' | 'invited' | 'inactive' | 'completed' | 'deleted';
  sectionLimited: boolean;
  /** These beat the section's. */
  dates?: SimParticipation;
  /** Its user's record is gone. */
  lacksUser?: boolean;
  /** Rights that a custom role takes away from its base role. */
  denied: Permission[];
  createdAt: Time;
  updatedAt: Time;
  /** Oldest first. Canvas reveals only the last. */
  visits: Time[];
  finalScore: number | null;
}

export interface GroupSet {
  id: Id;
  name: string;
  /** Differentiation tags: groups that their members cannot see, used only for assigning. */
  tags: boolean;
  groups: SimGroup[];
}

export interface SimGroup {
  id: Id;
  name: string;
  setId: Id;
  memberIds: Set<Id>;
}

export interface SimDates {
  dueAt: Time | null;
  unlockAt: Time | null;
  lockAt: Time | null;
}

export type OverrideTarget =
  | { kind: 'students'; ids: Id[] }
  | { kind: 'section'; id: Id }
  | { kind: 'group'; id: Id }
  | { kind: 'course' }
  | { kind: 'mastery-path' };

/** A date left undefined is not overridden. Null overrides it with no date. */
export interface SimOverride extends Partial<SimDates> {
  id: Id;
  target: OverrideTarget;
  unassign: boolean;
}

/** Canvas's "Assign To" tray. */
export interface Assigning extends SimDates {
  onlyVisibleToOverrides: boolean;
  overrides: SimOverride[];
}

export interface SimTopic {
  /** Tool links that deep linking placed in its prompt. */
  embeds: Page['embeds'];
  course: SimCourse;
  id: Id;
  title: string;
  text: string;
  authorId: Id | null;
  createdAt: Time;
  published: boolean;
  locked: boolean;
  announcement: boolean;
  anonymous: 'partial_anonymity' | 'full_anonymity' | null;
  postFirst: boolean;
  /** False under "Disallow threaded replies". */
  threaded: boolean;
  /** Null unless the topic is section-specific. */
  sectionIds: Id[] | null;
  /** One object, shared with its assignment and its groups' topics. */
  assigning: Assigning;
  assignment: SimAssignment | null;
  groupSetId: Id | null;
  children: SimTopic[];
  /** Set on one group's copy of a group discussion, and `group` alone on a group's own topic. */
  root: SimTopic | null;
  group: SimGroup | null;
  lastReplyAt: Time | null;
  /** In the order that they were made. */
  entries: Map<Id, SimEntry>;
  /** Counts changes to the entries, so that a cached view knows when it is stale. */
  version: number;
}

export interface SimEntry {
  id: Id;
  parentId: Id | null;
  /** The entry whose Reply button was pressed, where Canvas has stored another parent. */
  answeredId?: Id;
  authorId: Id | null;
  /** Plain text, with a blank line between paragraphs and each mention as `@Name`. */
  text: string;
  /** What Canvas serves in place of the text's own markup. */
  html?: string;
  mentionIds: Id[];
  createdAt: Time;
  updatedAt: Time;
  editorId: Id | null;
  deleted: boolean;
  likes: { userId: Id; at: Time }[];
}

export interface SimModule {
  id: Id;
  name: string;
  published: boolean;
  unlockAt: Time | null;
  prerequisiteIds: Id[];
  /** Each topic opens only to those who have posted in the ones before it. */
  sequential: boolean;
  overrides: SimOverride[];
  topicIds: Id[];
  completedByIds: Id[];
}

export interface SimAssignment {
  course: SimCourse;
  id: Id;
  name: string;
  createdAt: Time;
  updatedAt?: Time;
  published: boolean;
  submissionType: 'discussion_topic' | 'online_text_entry' | 'online_upload' | 'none';
  assigning: Assigning;
  groupSetId: Id | null;
  peerReviews: 'named' | 'anonymous' | null;
  /** A graded discussion's post and replies, which have the due dates in its place. */
  checkpoints?: Assigning[];
  /** How many replies the second checkpoint asks for. */
  requiredReplies?: number;
  /** By student. */
  submissions: Map<Id, Submission>;
}

export interface Submission {
  id: Id;
  userId: Id;
  submittedAt: Time | null;
  text: string | null;
  gradedAt: Time | null;
  excused: boolean;
  score: number | null;
  comments: { id: Id; authorId: Id; text: string; createdAt: Time }[];
  /** Peer reviews, by assessor, with the time at which a rubric was saved. */
  assessments?: Map<Id, Time | null>;
}

export interface Page {
  id: Id;
  title: string;
  text: string;
  published: boolean;
  group: SimGroup | null;
  /** Oldest first. */
  revisions: { editorId: Id | null; at: Time }[];
  /** Tool links placed by deep linking. */
  embeds: { title: string; url: string; custom: Record<string, string>; height: number }[];
}

export interface Conversation {
  id: Id;
  subject: string;
  courseId: Id | null;
  participantIds: Id[];
  messages: { id: Id; authorId: Id; body: string; createdAt: Time }[];
}
