/** What a school has allowed beyond discussions. */
export interface ScopeSwitches {
  grades: boolean;
  submissions: boolean;
  messaging: boolean;
}

interface CanvasRoute {
  method: 'GET' | 'POST';
  /** Spelled as on a developer key, placeholder names included. */
  path: string;
  /** Any one of these switches calls for it. Empty when it is always needed. */
  switches: (keyof ScopeSwitches)[];
  /** Keys and tokens made for Kith 0.1.0 lack it, so its caller must do without when refused. */
  optional?: true;
}

const get = (path: string, ...switches: (keyof ScopeSwitches)[]): CanvasRoute => ({
  method: 'GET',
  path: `/api/v1/${path}`,
  switches,
});

const optional = (route: CanvasRoute): CanvasRoute => ({ ...route, optional: true });

/** Every Canvas route that Kith calls. The client can call no other. */
export const ROUTES = {
  course: get('courses/:id'),
  term: optional(get('accounts/:account_id/terms/:id')),
  enrollments: get('courses/:course_id/enrollments'),
  users: optional(get('courses/:course_id/users')),
  sections: get('courses/:course_id/sections'),
  groups: get('courses/:course_id/groups'),
  groupMemberships: get('groups/:group_id/memberships'),
  courseTopics: get('courses/:course_id/discussion_topics'),
  groupTopics: get('groups/:group_id/discussion_topics'),
  courseEntries: get('courses/:course_id/discussion_topics/:topic_id/view'),
  groupEntries: get('groups/:group_id/discussion_topics/:topic_id/view'),
  courseEntryList: optional(get('courses/:course_id/discussion_topics/:topic_id/entry_list')),
  groupEntryList: optional(get('groups/:group_id/discussion_topics/:topic_id/entry_list')),
  topicDates: get('courses/:course_id/discussion_topics/:discussion_topic_id/date_details'),
  modules: get('courses/:course_id/modules'),
  moduleItems: get('courses/:course_id/modules/:module_id/items'),
  coursePages: get('courses/:course_id/pages'),
  groupPages: get('groups/:group_id/pages'),
  courseRevisions: get('courses/:course_id/pages/:url_or_id/revisions'),
  groupRevisions: get('groups/:group_id/pages/:url_or_id/revisions'),
  assignments: get('courses/:course_id/assignments', 'submissions', 'grades'),
  submissions: get('courses/:course_id/students/submissions', 'submissions', 'grades'),
  peerReviews: optional(
    get('courses/:course_id/assignments/:assignment_id/peer_reviews', 'submissions'),
  ),
  conversations: { method: 'POST', path: '/api/v1/conversations', switches: ['messaging'] },
} satisfies Record<string, CanvasRoute>;

export type RouteName = keyof typeof ROUTES;

function routesFor(switches: ScopeSwitches): CanvasRoute[] {
  return Object.values<CanvasRoute>(ROUTES).filter(
    (route) => route.switches.length === 0 || route.switches.some((name) => switches[name]),
  );
}

export const scopeOf = ({ method, path }: CanvasRoute): string => `url:${method}|${path}`;

/** The scopes to put on the API key, and to ask for when someone connects. */
export function scopesFor(switches: ScopeSwitches): string[] {
  return routesFor(switches).map(scopeOf);
}

/** Those without which a course cannot be connected. */
export function essentialScopes(switches: ScopeSwitches): string[] {
  return routesFor(switches)
    .filter((route) => !route.optional)
    .map(scopeOf);
}

/** What a key or a token that holds these scopes still lacks. */
export function missingScopes(held: string[], switches: ScopeSwitches): string[] {
  return scopesFor(switches).filter((scope) => !held.includes(scope));
}
