import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { Writing } from './timelines.ts';

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function countPosts(writings: Writing[]): string {
  return counted(writings.length, writings.every(({ post }) => post) ? 'post' : 'contribution');
}

/** Whole days, rounded down, so that the sentence is true in any time zone. */
export function countDays(from: Time, to: Time): string {
  return counted(Math.floor((to - from) / DAY), 'day');
}
