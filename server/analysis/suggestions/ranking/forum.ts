import type { Course } from '../../../course/course.ts';
import { namedExchangesOf } from '../../../course/exchanges.ts';
import { peopleById } from '../../../course/people.ts';
import type { Id, Post, Topic } from '../../../course/record.ts';
import { topicsById } from '../../../course/threads.ts';
import type { Time } from '../../../course/time.ts';

/** A student. Those who opted out are not members: what they write counts as anonymous. */
export interface ForumStudent {
  id: Id;
  index: number;
  posts: Post[];
  visits: ThreadEntry[];
  /** The room's index and the time of each visit, for loops that cannot afford to chase objects. */
  path: number[];
  pathTimes: Time[];
  /** Everyone they have had an exchange with, and how often they answered each. */
  ties: Map<ForumStudent, number>;
  threadsOpened: number;
  /** How many joins the threads that they opened have had. */
  joinsDrawn: number;
}

/** A thread, with only what had happened in it by the forum's present. */
export interface ForumThread {
  id: Id;
  /** Its place in the order of opening. */
  index: number;
  topic: Topic;
  opening: Post;
  opener: ForumStudent | null;
  byStaff: boolean;
  lastAt: Time;
  /** Oldest first, the opener's included. */
  visits: ThreadEntry[];
  /** The member's index for each visit. */
  roll: number[];
  members: Set<ForumStudent>;
}

/** A member's first post in a thread. A join is a visit to someone else's. */
export interface ThreadEntry {
  member: ForumStudent;
  room: ForumThread;
  at: Time;
  /** How many threads the member had been in before. */
  step: number;
  /** How many others had joined before. */
  crowd: number;
}

export function isJoin({ member, room }: ThreadEntry): boolean {
  return member !== room.opener;
}

export function joinCountOf({ visits, opener }: ForumThread): number {
  return visits.length - Number(opener !== null);
}

/** A course's discussions played forward, so that one pass serves every past moment and today. */
export class ForumReplay {
  readonly course: Course;
  readonly members = new Map<Id, ForumStudent>();
  readonly rooms: ForumThread[] = [];
  readonly joins: ThreadEntry[] = [];
  now: Time = -Infinity;
  readonly #roomsById = new Map<Id, ForumThread>();
  #postsPlayed = 0;
  #exchangesPlayed = 0;

  constructor(course: Course) {
    this.course = course;
    const optedOut = new Set(course.optedOutIds);
    for (const { id, role } of course.people) {
      if (role !== 'student' || optedOut.has(id)) continue;
      this.members.set(id, {
        id,
        index: this.members.size,
        posts: [],
        visits: [],
        path: [],
        pathTimes: [],
        ties: new Map(),
        threadsOpened: 0,
        joinsDrawn: 0,
      });
    }
  }

  advanceTo(now: Time): this {
    const { posts } = this.course;
    while ((posts[this.#postsPlayed]?.createdAt ?? Infinity) <= now) {
      this.#play(posts[this.#postsPlayed++]!);
    }
    const exchanges = namedExchangesOf(this.course);
    while ((exchanges[this.#exchangesPlayed]?.at ?? Infinity) <= now) {
      const { fromId, toId } = exchanges[this.#exchangesPlayed++]!;
      const [from, to] = [this.members.get(fromId), this.members.get(toId)];
      if (!from || !to) continue;
      from.ties.set(to, (from.ties.get(to) ?? 0) + 1);
      to.ties.set(from, to.ties.get(from) ?? 0);
    }
    this.now = now;
    return this;
  }

  #play(post: Post): void {
    const member = this.members.get(post.authorId ?? '') ?? null;
    const room = this.#roomsById.get(post.threadId) ?? this.#open(post, member);
    if (!room) return;
    room.lastAt = post.createdAt;
    member?.posts.push(post);
    if (!member || room.members.has(member)) return;

    const crowd = Math.max(0, joinCountOf(room));
    const visit = { member, room, at: post.createdAt, step: member.visits.length, crowd };
    member.visits.push(visit);
    member.path.push(room.index);
    member.pathTimes.push(visit.at);
    room.visits.push(visit);
    room.roll.push(member.index);
    room.members.add(member);
    if (!isJoin(visit)) return;
    this.joins.push(visit);
    if (room.opener) room.opener.joinsDrawn++;
  }

  #open(opening: Post, opener: ForumStudent | null): ForumThread | null {
    const topic = topicsById(this.course).get(opening.topicId);
    if (!topic) return null;
    const room: ForumThread = {
      id: opening.threadId,
      index: this.rooms.length,
      topic,
      opening,
      opener,
      byStaff: peopleById(this.course).get(opening.authorId ?? '')?.role === 'staff',
      lastAt: opening.createdAt,
      visits: [],
      roll: [],
      members: new Set(),
    };
    if (opener) opener.threadsOpened++;
    this.rooms.push(room);
    this.#roomsById.set(room.id, room);
    return room;
  }
}
