import type { Course } from '../../course/course.ts';

export interface Paths {
  status: 'too-little-text';
  posts: number;
}

export function learnPaths(course: Course): Paths {
  return { status: 'too-little-text', posts: course.posts.length };
}
