import { appended } from '../../../course/appended.ts';
import type { Course } from '../../../course/course.ts';
import { namedExchangesOf } from '../../../course/exchanges.ts';
import { peopleById } from '../../../course/people.ts';
import type { Id, Post, Topic } from '../../../course/record.ts';
import { topicsById } from '../../../course/threads.ts';
import type { Time } from '../../../course/time.ts';

/** Those who opted out are left out: what they write counts as anonymous. */
export interface ForumStudent {
  id: Id;
  index: number;
  posts: Post[];
  /** Oldest first. */
  participations: ThreadParticipation[];
  threads: Set<ForumThread>;
  /** Everyone they have had an exchange with, and how often they answered each. */
  ties: Map<ForumStudent, number>;
  threadsOpened: number;
  /** How many joins the threads that they opened have had. */
  joinsReceived: number;
}

/** A thread, with only what had happened in it by the replay's present. */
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
  participations: ThreadParticipation[];
}

/** A student's earliest post in a thread. It is a join if someone else opened the thread. */
export interface ThreadParticipation {
  student: ForumStudent;
  thread: ForumThread;
  at: Time;
  /** How many threads the student had been in before. */
  threadsBefore: number;
  /** How many others had joined before. */
  joinsBefore: number;
}

export function isJoin({ student, thread }: ThreadParticipation): boolean {
  return student !== thread.opener;
}

export function joinCountOf({ participations, opener }: ForumThread): number {
  return participations.length - Number(opener !== null);
}

/** A course's discussions played forward, so that one pass serves every past moment and today. */
export class ForumReplay {
  readonly course: Course;
  readonly students = new Map<Id, ForumStudent>();
  readonly threads: ForumThread[] = [];
  readonly threadsById = new Map<Id, ForumThread>();
  readonly joins: ThreadParticipation[] = [];
  now: Time = -Infinity;
  #postsPlayed = 0;
  #exchangesPlayed = 0;

  constructor(course: Course) {
    this.course = course;
    const optedOut = new Set(course.optedOutIds);
    for (const { id, role } of course.people) {
      if (role !== 'student' || optedOut.has(id)) continue;
      this.students.set(id, {
        id,
        index: this.students.size,
        posts: [],
        participations: [],
        threads: new Set(),
        ties: new Map(),
        threadsOpened: 0,
        joinsReceived: 0,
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
      const from = this.students.get(fromId);
      const to = this.students.get(toId);
      if (!from || !to) continue;
      from.ties.set(to, (from.ties.get(to) ?? 0) + 1);
      if (!to.ties.has(from)) to.ties.set(from, 0);
    }
    this.now = now;
    return this;
  }

  #play(post: Post): void {
    const student = this.students.get(post.authorId ?? '') ?? null;
    const thread = this.threadsById.get(post.threadId) ?? this.#open(post, student);
    if (!thread) return;
    thread.lastAt = post.createdAt;
    student?.posts.push(post);
    if (!student || student.threads.has(thread)) return;

    const participation = {
      student,
      thread,
      at: post.createdAt,
      threadsBefore: student.threads.size,
      joinsBefore: Math.max(0, joinCountOf(thread)),
    };
    student.participations.push(participation);
    student.threads.add(thread);
    thread.participations = appended(thread.participations, participation);
    if (!isJoin(participation)) return;
    this.joins.push(participation);
    if (thread.opener) thread.opener.joinsReceived++;
  }

  #open(opening: Post, opener: ForumStudent | null): ForumThread | null {
    const topic = topicsById(this.course).get(opening.topicId);
    if (!topic) return null;
    const thread: ForumThread = {
      id: opening.threadId,
      index: this.threads.length,
      topic,
      opening,
      opener,
      byStaff: !opener && peopleById(this.course).get(opening.authorId ?? '')?.role === 'staff',
      lastAt: opening.createdAt,
      participations: [],
    };
    if (opener) opener.threadsOpened++;
    this.threads.push(thread);
    this.threadsById.set(thread.id, thread);
    return thread;
  }
}
