// Feature-aware matrix factorisation (Jo, Tomar, Ferschke, Rosé and Gašević, 2016). Every feature
// has a vector, so a student or thread that training never saw is scored by its other features:
//   score = Σ y·bias + (Σ x·P)·(Σ y·Q)    for student features x and thread features y
import { max } from 'd3-array';
import { randomLcg } from 'd3-random';
import { termOf } from '../../../course/term.ts';
import { threadsOf } from '../../../course/threads.ts';
import { WEEK } from '../../../course/time.ts';
import { sigmoid } from '../../maths/logistic.ts';
import type { Profiles } from '../types.ts';
import { Combination, ROW_SHAPE, scoreOf } from './combination.ts';
import type { ForumReplay, ForumStudent, ForumThread } from './forum.ts';
import { LEARNING_RATE, MOST_PARTICIPANTS_FACTORISED, NEGATIVES_PER_JOIN } from '../thresholds.ts';

const { floor, log, min, sqrt } = Math;
const { FACTORS, WIDTH } = ROW_SHAPE;

const SEED = 2016;
const BASE_LOG_ODDS = -log(NEGATIVES_PER_JOIN);
/** The features that all students, or all threads, have a value for. */
// prettier-ignore
const ROW = {
  activity: 0, centrality: 1, early: 2, late: 3, setter: 4, participant: 5, bystander: 6,
  size: 7, length: 8,
};

/** A row of `table` for each named feature. */
export interface Factors {
  names: string[];
  table: number[];
}

export class Factorisation {
  readonly #names: string[];
  readonly #table: Float32Array;
  readonly #forum: ForumReplay;
  readonly #profiles: Profiles;
  readonly #student: Combination;
  readonly #thread: Combination;
  /** The row at which each run of features starts. */
  readonly #first: { axis: number; student: number; participant: number; thread: number };
  readonly #firstWeekEnd: number;
  #largest = { posts: 1, ties: 1, size: 1, length: 1 };

  /** It has a row for every thread of the course, including those that `forum` has yet to reach. */
  constructor(forum: ForumReplay, profiles: Profiles, learned?: Factors) {
    const [anyVector = []] = profiles.embedding.values();
    const studentIds = [...forum.students.keys()];
    const names = Object.keys(ROW);
    const addRun = (kind: string, ids: unknown[]): number => {
      for (const id of ids) names.push(`${kind} ${String(id)}`);
      return names.length - ids.length;
    };
    this.#first = {
      axis: addRun('axis', [...anyVector.keys()]),
      student: addRun('student', studentIds),
      participant: addRun('participant', studentIds),
      thread: addRun('thread', [...threadsOf(forum.course).keys()]),
    };
    this.#names = names;
    this.#table = learned ? carriedOver(learned, names) : startingTable(names);
    this.#forum = forum;
    this.#profiles = profiles;
    this.#student = new Combination(this.#table);
    this.#thread = new Combination(this.#table);
    this.#firstWeekEnd = termOf(forum.course).startAt + WEEK;
    this.#rescale();
  }

  get factors(): Factors {
    return { names: this.#names, table: [...this.#table] };
  }

  studentVector(student: ForumStudent): Float64Array {
    return this.#describeStudent(student).sum.slice();
  }

  /** For students who are not in it. */
  threadVector(thread: ForumThread): Float64Array {
    return this.#describeThread(thread, undefined).sum.slice();
  }

  /** Stochastic gradient descent on joins drawn from those that the forum has had so far. */
  learn(steps: number, random: () => number): void {
    const { joins, threads } = this.#forum;
    this.#rescale();
    for (let step = 0; step < steps && joins.length > 0; step++) {
      const { student, thread } = joins[floor(random() * joins.length)]!;
      this.#describeStudent(student);
      this.#learnPair(this.#describeThread(thread, student), 1);
      for (let draw = 0; draw < NEGATIVES_PER_JOIN; draw++) {
        // A joined thread is skipped, not redrawn: some students have joined them all.
        const other = threads[floor(random() * threads.length)]!;
        if (student.threads.has(other)) continue;
        const anyJoiner =
          other.participations[1 + floor(random() * (other.participations.length - 1))]?.student;
        this.#learnPair(this.#describeThread(other, anyJoiner), 0);
      }
      this.#student.applyChange();
    }
  }

  #learnPair(thread: Combination, label: number): void {
    const error =
      LEARNING_RATE * (label - sigmoid(BASE_LOG_ODDS + scoreOf(this.#student.sum, thread.sum)));
    this.#student.planChange(thread, error, 0);
    thread.planChange(this.#student, error, error);
    thread.applyChange();
  }

  #rescale(): void {
    const { students, threads } = this.#forum;
    this.#largest = {
      posts: max(students.values(), (student) => student.posts.length) || 1,
      ties: max(students.values(), (student) => student.ties.size) || 1,
      size: max(threads, (thread) => thread.participations.length) || 1,
      length: max(threads, (thread) => thread.opening.text.length) || 1,
    };
  }

  #describeStudent({ id, index, posts, ties, participations }: ForumStudent): Combination {
    const student = this.#student.reset();
    const early = (participations[0]?.at ?? Infinity) < this.#firstWeekEnd;
    student.add(this.#first.student + index, 1);
    student.add(ROW.activity, posts.length / this.#largest.posts);
    student.add(ROW.centrality, ties.size / this.#largest.ties);
    student.add(early ? ROW.early : ROW.late, 1);
    student.add(ROW[this.#profiles.goals.get(id)?.goalClass ?? 'bystander'], 1);
    const vector = this.#profiles.embedding.get(id) ?? [];
    for (let axis = 0; axis < vector.length; axis++) {
      student.add(this.#first.axis + axis, vector[axis]!);
    }
    return student;
  }

  /**
   * In training one joiner is left out of the participants and the size. For a join it is the student,
   * whose presence would give the label away. Elsewhere it is anyone, or being one short would.
   */
  #describeThread(
    { index, opening, participations }: ForumThread,
    leftOut: ForumStudent | undefined,
  ): Combination {
    const thread = this.#thread.reset();
    const others = participations.length - Number(leftOut !== undefined);
    thread.add(this.#first.thread + index, 1);
    thread.add(ROW.size, others / this.#largest.size);
    thread.add(ROW.length, opening.text.length / this.#largest.length);
    const count = min(others, MOST_PARTICIPANTS_FACTORISED);
    for (let place = 0, added = 0; added < count; place++) {
      const { student } = participations[place]!;
      if (student === leftOut) continue;
      thread.add(this.#first.participant + student.index, 1 / sqrt(count));
      added++;
    }
    return thread;
  }
}

/** Small and unlike each other, or every factor would learn the same thing. */
function startingTable(names: string[]): Float32Array {
  const random = randomLcg(SEED);
  return new Float32Array(names.length * WIDTH).map((_, at) =>
    at % WIDTH < FACTORS ? 0.05 * (random() - 0.5) : 0,
  );
}

/** A student or thread that has come since the fit has a row of zeros. */
function carriedOver(learned: Factors, names: string[]): Float32Array {
  const rows = new Map(learned.names.map((name, row) => [name, row]));
  const table = new Float32Array(names.length * WIDTH);
  names.forEach((name, row) => {
    const from = rows.get(name);
    if (from === undefined) return;
    table.set(learned.table.slice(from * WIDTH, (from + 1) * WIDTH), row * WIDTH);
  });
  return table;
}
