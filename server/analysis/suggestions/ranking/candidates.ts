import { WEEK } from '../../../course/time.ts';
import type { ForumReplay, ForumStudent, ForumThread } from './forum.ts';
import { gistOf } from './interests.ts';
import type { StudentFeatures } from './student-features.ts';
import { dealer, shelve, takeFirst } from '../group-lists.ts';

const LATEST = 100;
/** In a big class the latest threads are a sliver of the week's, so each student gets others too. */
const OF_THE_WEEK = 30;
const BY_TRAIL = 50;
const GOAL_TERMS = 5;
const PER_GOAL_TERM = 4;

type Accepts = (room: ForumThread) => boolean;

/** Finds a bounded number of unjoined threads worth scoring for a student. */
export function candidateFinder(
  forum: ForumReplay,
  latestFirst: ForumThread[],
): (member: ForumStudent, outlook: StudentFeatures, mayJoin: Accepts) => Set<ForumThread> {
  const { course, now } = forum;
  const latest = shelve(course, latestFirst, (room) => room.topic);
  const thisWeek = latestFirst.slice(LATEST).filter((room) => now - room.lastAt <= WEEK);
  const ofTheWeek = shelve(course, thisWeek, (room) => room.topic);
  const deal = dealer<ForumThread>();
  let byTerm: Map<number, ForumThread[]> | undefined;

  return (member, { trails, goal }, mayJoin) => {
    const found = new Set<ForumThread>();
    const accepts: Accepts = (room) =>
      !found.has(room) && !room.members.has(member) && mayJoin(room);
    const take = (shelf: ForumThread[], count: number, how = takeFirst<ForumThread>): void => {
      for (const room of how(shelf, count, accepts)) found.add(room);
    };
    for (const shelf of latest(member.id)) take(shelf, LATEST);
    for (const shelf of ofTheWeek(member.id)) take(shelf, OF_THE_WEEK, deal);
    const wentNext = trails.next.strongest(BY_TRAIL).map((index) => forum.rooms[index]!);
    take(wentNext, BY_TRAIL);
    for (const term of goal.strongest(GOAL_TERMS)) {
      take((byTerm ??= indexByTerm(forum, latestFirst)).get(term) ?? [], PER_GOAL_TERM);
    }
    return found;
  };
}

function indexByTerm({ course }: ForumReplay, rooms: ForumThread[]): Map<number, ForumThread[]> {
  const index = new Map<number, ForumThread[]>();
  for (const room of rooms) {
    for (const term of gistOf(course, room.opening).terms) {
      const listed = index.get(term);
      if (listed) listed.push(room);
      else index.set(term, [room]);
    }
  }
  return index;
}
