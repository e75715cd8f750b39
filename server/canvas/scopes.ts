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
}

const get = (path: string, ...switches: (keyof ScopeSwitches)[]): CanvasRoute => ({
  method: 'GET',
  path: `/api/v1/${path}`,
  switches,
});

/** Every Canvas route that Kith calls. The client can call no other. */
export const ROUTES = {
  course: get('courses/:id'),
  enrollments: get('courses/:course_id/enrollments'),
  sections: get('courses/:course_id/sections'),
  groups: get('courses/:course_id/groups'),
  groupMemberships: get('groups/:group_id/memberships'),
  courseTopics: get('courses/:course_id/discussion_topics'),
  groupTopics: get('groups/:group_id/discussion_topics'),
  courseEntries: get('courses/:course_id/discussion_topics/:topic_id/view'),
  groupEntries: get('groups/:group_id/discussion_topics/:topic_id/view'),
  topicDates: get('courses/:course_id/discussion_topics/:discussion_topic_id/date_details'),
  modules: get('courses/:course_id/modules'),
  moduleItems: get('courses/:course_id/modules/:module_id/items'),
  coursePages: get('courses/:course_id/pages'),
  groupPages: get('groups/:group_id/pages'),
  courseRevisions: get('courses/:course_id/pages/:url_or_id/revisions'),
  groupRevisions: get('groups/:group_id/pages/:url_or_id/revisions'),
  assignments: get('courses/:course_id/assignments', 'submissions', 'grades'),
  submissions: get('courses/:course_id/students/submissions', 'submissions', 'grades'),
  conversations: { method: 'POST', path: '/api/v1/conversations', switches: ['messaging'] },
} satisfies Record<string, CanvasRoute>;

export type RouteName = keyof typeof ROUTES;

/** The scopes to put on the API key, and to ask for when someone connects. */
export function scopesFor(switches: ScopeSwitches): string[] {
  return Object.values<CanvasRoute>(ROUTES)
    .filter((route) => route.switches.length === 0 || route.switches.some((name) => switches[name]))
    .map(({ method, path }) => `url:${method}|${path}`);
}
