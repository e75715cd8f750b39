// Feature-aware matrix factorisation (Jo, Tomar, Ferschke, Rosé and Gašević, 2016). Every feature
// has a vector, so a student or thread that training never saw is scored by its other features:
//   score = Σ y·bias + (Σ x·P)·(Σ y·Q)    for student features x and thread features y
import { max } from 'd3-array';
import { WEEK } from '../../course/time.ts';
import { termOf } from '../../course/weeks.ts';
import { sigmoid } from '../maths/logistic.ts';
import type { Forum, Member, Room } from './forum.ts';
import type { Profiles } from './types.ts';

const { floor, log, min, sqrt } = Math;

const FACTORS = 8;
const RATE = 0.03;
const NEGATIVES = 5;
const BASE_LOG_ODDS = -log(NEGATIVES);
const MOST_PARTICIPANTS = 8;

/** By feature name: `FACTORS` numbers, then the bias. */
export type Factors = Map<string, number[]>;

interface Term {
  vector: number[];
  value: number;
}

interface ThreadTerms {
  own: Term[];
  size: number[];
  participants: { member: Member; vector: number[] }[];
}

/** The factorisation's view of a forum at its present moment. */
export class Factorisation {
  readonly #forum: Forum;
  readonly #profiles: Profiles;
  readonly #factors: Factors;
  readonly #largest: { posts: number; ties: number; size: number; length: number };
  readonly #students: Term[][] = [];
  readonly #threads: ThreadTerms[] = [];
  readonly #threadSums: number[][] = [];

  constructor(forum: Forum, profiles: Profiles, factors: Factors) {
    this.#forum = forum;
    this.#profiles = profiles;
    this.#factors = factors;
    this.#largest = {
      posts: max(forum.members.values(), (member) => member.posts.length) || 1,
      ties: max(forum.members.values(), (member) => member.ties.size) || 1,
      size: max(forum.rooms, (room) => room.visits.length) || 1,
      length: max(forum.rooms, (room) => room.opening.text.length) || 1,
    };
  }

  /** Scores threads that the member is not in. */
  scorerFor(member: Member): (room: Room) => number {
    const student = sumOf(this.#studentTerms(member));
    return (room) =>
      scoreOf(student, (this.#threadSums[room.index] ??= sumOf(this.#threadTerms(room, null))));
  }

  /** Changes the factors by stochastic gradient descent on joins drawn from those so far. */
  learn(steps: number, random: () => number): void {
    const { joins, rooms } = this.#forum;
    for (let step = 0; step < steps && joins.length > 0; step++) {
      const { member, room } = joins[floor(random() * joins.length)]!;
      const terms = this.#studentTerms(member);
      const student = sumOf(terms);
      const change = zeros();
      this.#learnPair(student, this.#threadTerms(room, member), 1, change);
      for (let draw = 0; draw < NEGATIVES; draw++) {
        // A joined thread is skipped, not redrawn: some students have joined them all.
        const other = rooms[floor(random() * rooms.length)]!;
        if (other.members.has(member)) continue;
        this.#learnPair(student, this.#threadTerms(other, null), 0, change);
      }
      for (const { vector, value } of terms) addTo(vector, change, value);
    }
  }

  #learnPair(student: number[], terms: Term[], label: number, studentChange: number[]): void {
    const thread = sumOf(terms);
    const error = RATE * (label - sigmoid(BASE_LOG_ODDS + scoreOf(student, thread)));
    addTo(studentChange, thread, error);
    for (const { vector, value } of terms) {
      addTo(vector, student, error * value);
      vector[FACTORS]! += error * value;
    }
  }

  #studentTerms(member: Member): Term[] {
    const { id, index, posts, ties } = member;
    if (this.#students[index]) return this.#students[index];
    const firstWeekEnd = termOf(this.#forum.course).startAt + WEEK;
    const early = (posts[0]?.createdAt ?? Infinity) < firstWeekEnd;
    const embedding = this.#profiles.embedding.get(id) ?? [];
    return (this.#students[index] = [
      this.#term(`student ${id}`, 1),
      this.#term('activity', posts.length / this.#largest.posts),
      this.#term('centrality', ties.size / this.#largest.ties),
      this.#term(early ? 'early cohort' : 'late cohort', 1),
      this.#term(this.#profiles.goals.get(id)?.goalClass ?? 'bystander', 1),
      ...embedding.map((value, axis) => this.#term(`embedding ${axis}`, value)),
    ]);
  }

  /** The joiner is left out of the participants and the size, which would give the label away. */
  #threadTerms(room: Room, joiner: Member | null): Term[] {
    const { own, size, participants } = (this.#threads[room.index] ??= this.#describe(room));
    const others = room.visits.length - Number(joiner !== null);
    const terms = [...own, { vector: size, value: others / this.#largest.size }];
    const count = min(others, MOST_PARTICIPANTS);
    for (const { member, vector } of participants) {
      if (member === joiner || terms.length > own.length + count) continue;
      terms.push({ vector, value: 1 / sqrt(count) });
    }
    return terms;
  }

  #describe({ id, opening, visits }: Room): ThreadTerms {
    return {
      own: [
        this.#term(`thread ${id}`, 1),
        this.#term('length', opening.text.length / this.#largest.length),
      ],
      size: this.#vector('size'),
      participants: visits
        .slice(0, MOST_PARTICIPANTS + 1)
        .map(({ member }) => ({ member, vector: this.#vector(`participant ${member.id}`) })),
    };
  }

  #term(name: string, value: number): Term {
    return { vector: this.#vector(name), value };
  }

  #vector(name: string): number[] {
    let vector = this.#factors.get(name);
    if (!vector) this.#factors.set(name, (vector = startingVector(this.#factors.size)));
    return vector;
  }
}

/** Small and unlike each other, or every factor would learn the same thing. */
function startingVector(serial: number): number[] {
  return zeros().map((_, k) => (k < FACTORS ? 0.02 * Math.sin((serial + 1) * (k + 1.5) ** 2) : 0));
}

function zeros(): number[] {
  return new Array<number>(FACTORS + 1).fill(0);
}

function addTo(target: number[], source: number[], scale: number): void {
  for (let k = 0; k < FACTORS; k++) target[k]! += scale * source[k]!;
}

function sumOf(terms: Term[]): number[] {
  const sum = zeros();
  for (const { vector, value } of terms) {
    for (let k = 0; k <= FACTORS; k++) sum[k]! += value * vector[k]!;
  }
  return sum;
}

function scoreOf(student: number[], thread: number[]): number {
  let score = thread[FACTORS]!;
  for (let k = 0; k < FACTORS; k++) score += student[k]! * thread[k]!;
  return score;
}
