// Every file that Kith reads, as a table from Kith's name for a column to the file's.

export interface Layout {
  kind: 'posts' | 'topics' | 'events' | 'roster' | 'grades' | 'notes';
  /** As a message names it. */
  name: string;
  /** Each column's spellings, in order of preference. */
  required: Record<string, string[]>;
  optional: Record<string, string[]>;
  /** A column's name may end in brackets, as in "Midterm (501)". */
  hasSuffixes?: boolean;
  /** What its text always is. Otherwise each cell is judged by its look. */
  markup?: 'html' | 'entities';
  /** The exporter's usual order, for a file whose dates settle none. */
  dateOrder?: 'dmy';
}

type Spellings = Layout['required'];

function named(...names: string[]): Spellings {
  return Object.fromEntries(names.map((name) => [name, [name]]));
}

const POST_EXTRAS = named(
  ...['role', 'title', 'text', 'author_name', 'kind', 'mention_ids', 'left_at'],
);

const POSTS: Layout = {
  kind: 'posts',
  name: 'posts files',
  required: named('post_id', 'thread_id', 'parent_id', 'author_id', 'created_at'),
  optional: { ...POST_EXTRAS, ...named('topic_id') },
};

const POSTS_BY_TOPIC: Layout = {
  ...POSTS,
  required: named('post_id', 'topic_id', 'parent_id', 'author_id', 'created_at'),
  optional: POST_EXTRAS,
};

/** Some versions of the script call a post a response. */
const ofPost = (name: string): string[] => [`post_${name}`, `response_${name}`];

export const CANVAS_DISCUSSIONS: Layout = {
  kind: 'posts',
  name: 'Canvas discussion exports',
  required: {
    topic_id: ['topic_id'],
    post_id: ofPost('id'),
    parent_id: ofPost('parent_id'),
    author_id: ofPost('author_id'),
    created_at: ofPost('timestamp'),
  },
  optional: {
    ...named('role', 'topic_title', 'topic_author_id', 'topic_author_name', 'topic_posted_at'),
    author_name: ofPost('author_name'),
    text: ofPost('message'),
    topic_text: ['topic_message'],
    topic_created_at: ['topic_created_at', 'topic_timestamp'],
  },
  markup: 'entities',
};

/** Canvas Data 2's files put `key.` or `value.` before a name, and its databases do not. */
const KEY = ['key.id', 'id'];
const value = (name: string): string[] => [`value.${name}`, name];

export const CANVAS_DATA_ENTRIES: Layout = {
  kind: 'posts',
  name: "Canvas Data 2's discussion_entries",
  required: {
    post_id: KEY,
    topic_id: value('discussion_topic_id'),
    parent_id: value('parent_id'),
    author_id: value('user_id'),
    created_at: value('created_at'),
  },
  optional: { text: value('message'), state: value('workflow_state'), change: ['meta.action'] },
  markup: 'html',
};

const CANVAS_DATA_TOPICS: Layout = {
  kind: 'topics',
  name: "Canvas Data 2's discussion_topics",
  required: { topic_id: KEY, topic_title: value('title'), topic_text: value('message') },
  optional: {
    topic_author_id: value('user_id'),
    topic_created_at: value('created_at'),
    topic_posted_at: value('posted_at'),
    topic_opens_at: value('delayed_post_at'),
    topic_state: value('workflow_state'),
    topic_type: value('type'),
    root_topic_id: value('root_topic_id'),
    anonymity: value('anonymous_state'),
    course_id: value('context_id'),
    context_type: value('context_type'),
    change: ['meta.action'],
  },
  markup: 'html',
};

const CANVAS_DATA_ENROLMENTS: Layout = {
  kind: 'roster',
  name: "Canvas Data 2's enrollments",
  required: { user_id: value('user_id'), role: value('type'), state: value('workflow_state') },
  optional: {
    course_id: value('course_id'),
    enrolled_at: value('created_at'),
    changed_at: value('updated_at'),
    change: ['meta.action'],
  },
};

const MOODLE_FORUM: Layout = {
  kind: 'posts',
  name: "Moodle's forum exports",
  required: {
    post_id: ['id'],
    thread_id: ['discussion'],
    parent_id: ['parent'],
    author_id: ['userid'],
    created_at: ['created'],
  },
  optional: {
    role: ['role'],
    author_name: ['userfullname'],
    title: ['subject'],
    text: ['message'],
    text_format: ['messageformat'],
    state: ['deleted'],
    private_to: ['privatereplyto'],
  },
};

const EVENTS: Layout = {
  kind: 'events',
  name: 'events files',
  required: named('user_id', 'action', 'date'),
  optional: named('user_name', 'asset_id', 'role', 'score', 'running_total'),
};

/** Its header is in the language of whoever downloaded it. */
const MOODLE_LOG: Layout = {
  kind: 'events',
  name: "Moodle's logs",
  required: {
    date: ['Time', 'Hora', 'Heure', 'Zeit'],
    user_name: [
      'User full name',
      'Nombre completo del usuario',
      'Nome completo',
      "Nom complet de l'utilisateur",
      'Nom complet',
      'Vollständiger Name',
    ],
    action: [
      'Event name',
      'Nombre evento',
      'Nombre del evento',
      'Nome do evento',
      "Nom de l'événement",
      'Ereignisname',
    ],
  },
  optional: { description: ['Description', 'Descripción', 'Descrição', 'Beschreibung'] },
  dateOrder: 'dmy',
};

const USER_ID = ['user_id', 'student_id', 'author_id', 'canvas_user_id', 'id'];

const ROSTER: Layout = {
  kind: 'roster',
  name: 'rosters',
  required: { user_id: USER_ID },
  optional: {
    ...named('role', 'enrolled_at', 'left_at', 'first_name', 'last_name'),
    name: ['name', 'user_name', 'author_name', 'student_name', 'full_name', 'student'],
  },
};

const GRADES: Layout = {
  kind: 'grades',
  name: 'grades files',
  required: { user_id: USER_ID, final_score: ['final_score'] },
  optional: {
    first_assessment: ['first_assessment', 'midterm_paper', 'midterm'],
    second_assessment: ['second_assessment', 'final_paper'],
    grade_gain: ['grade_gain'],
  },
  hasSuffixes: true,
};

const GRADEBOOK_PERSON = { user_id: ['ID'], name: ['Student', 'LastName'] };

export const GRADEBOOK: Layout = {
  ...GRADES,
  name: "Canvas's gradebook exports",
  required: { ...GRADEBOOK_PERSON, final_score: ['Final Score'] },
};

export const GRADEBOOK_ROSTER: Layout = {
  kind: 'roster',
  name: GRADEBOOK.name,
  required: { ...GRADEBOOK_PERSON, login: ['SIS Login ID'] },
  optional: { first_name: ['FirstName'] },
};

// A file is read as the first layout that fits it.
export const COURSE_LAYOUTS = [
  POSTS,
  POSTS_BY_TOPIC,
  EVENTS,
  CANVAS_DISCUSSIONS,
  MOODLE_FORUM,
  MOODLE_LOG,
  CANVAS_DATA_ENTRIES,
  CANVAS_DATA_TOPICS,
  CANVAS_DATA_ENROLMENTS,
  GRADEBOOK_ROSTER,
];
export const ROSTER_LAYOUTS = [CANVAS_DATA_ENROLMENTS, GRADEBOOK_ROSTER, ROSTER];
export const GRADES_LAYOUTS = [GRADEBOOK, GRADES];
export const NOTES_LAYOUTS: Layout[] = [
  { kind: 'notes', name: 'notes files', required: named('text'), optional: {} },
];
