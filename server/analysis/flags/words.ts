import { counted } from '../../course/counted.ts';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { postsAmong } from '../../course/writings.ts';
import type { Writing } from '../../course/writings.ts';

/** Other writings are counted only where there is no post, as in SuiteC's export. */
export function countPosts(writings: Writing[]): string {
  const posts = postsAmong(writings).length;
  if (posts > 0) return counted(posts, 'post');
  return writings.length === 1 ? '1 upload or comment' : `${writings.length} uploads and comments`;
}

/** Whole days, rounded down, so that the sentence is true in any time zone. */
export function countDays(from: Time, to: Time): string {
  return counted(Math.floor((to - from) / DAY), 'day');
}

export function daysAgo(at: Time, now: Time): string {
  return now - at < DAY ? 'within the last day' : `${countDays(at, now)} ago`;
}
