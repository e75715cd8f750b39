import { median } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { studentsOf } from '../../course/people.ts';
import { topicsById } from '../../course/threads.ts';
import { cyclesOf } from './cycles.ts';
import { between, timelinesOf } from './timelines.ts';
import type { Contact, Timeline } from './timelines.ts';
import { countDays } from './words.ts';

const CYCLES = 3;
const FEWEST_EXCHANGES = 4;
/** One tie stands out only where a student with as many exchanges usually has this many. */
const USUAL_PEERS = 3;

export function oneTie(course: Course, timeline: Timeline): string | null {
  const contacts = recentContacts(course, timeline);
  const peerId = contacts[0]?.peerId ?? null;
  if (contacts.length < FEWEST_EXCHANGES || peerId === null) return null;
  if (contacts.some((contact) => contact.peerId !== peerId)) return null;
  const cycles = cyclesOf(course).slice(-CYCLES);
  // One long conversation is not dependence.
  const spread = cycles.filter(({ from, to }) => contacts.some(({ at }) => from <= at && at < to));
  if (spread.length < 2 || usualPeers(course) < USUAL_PEERS || isPairedOff(course, timeline))
    return null;
  return `All ${contacts.length} of their exchanges in the last ${countDays(cycles[0]!.from, course.asOf)} were with one classmate`;
}

function recentContacts(course: Course, { gave, received }: Timeline): Contact[] {
  const from = cyclesOf(course).slice(-CYCLES)[0]!.from;
  return [...between(gave, from, course.asOf), ...between(received, from, course.asOf)];
}

const usualPeers = memo((course: Course): number => {
  const talkers = studentsOf(course)
    .map(({ id }) => recentContacts(course, timelinesOf(course).get(id)!))
    .filter((contacts) => contacts.length >= FEWEST_EXCHANGES);
  return median(talkers, (contacts) => new Set(contacts.map(({ peerId }) => peerId)).size) ?? 0;
});

/** All their recent posts were in groups of two. */
function isPairedOff(course: Course, { wrote }: Timeline): boolean {
  const from = cyclesOf(course).slice(-CYCLES)[0]!.from;
  return between(wrote, from, course.asOf).every(({ post }) => {
    const groupId = post && topicsById(course).get(post.topicId)?.group?.id;
    return course.groups.some(({ id, memberIds }) => id === groupId && memberIds.length <= 2);
  });
}
