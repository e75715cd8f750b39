import { HOUR } from '../../../course/time.ts';
import type { ForumReplay, ForumStudent } from './forum.ts';
import { SparseVector } from './sparse-vector.ts';

const { abs, max, min, sqrt } = Math;

const LATEST_THREADS = 10;
const LATEST_CLASSMATES = 20;
const STEPS_AHEAD = 8;
const STEPS_AROUND = 6;
const CLASSMATE_THREADS = 15;
const SITTING = 6 * HOUR;
/** A few classmates' trails say less than many. */
const DOUBT = 0.3;

/**
 * What the classmates who were in a student's latest threads did about each other thread, by its
 * index. Each figure is a share of those classmates, weighted by how lately and closely they met.
 */
export class Trails {
  /** They went to it next. */
  readonly next: SparseVector;
  /** They posted in it at the same sitting. */
  readonly sameSitting: SparseVector;
  /** They have been in it at all. */
  readonly shared: SparseVector;

  constructor({ rooms }: ForumReplay) {
    this.next = new SparseVector(rooms.length);
    this.sameSitting = new SparseVector(rooms.length);
    this.shared = new SparseVector(rooms.length);
  }

  traceFrom(member: ForumStudent): void {
    const all = [this.next, this.sameSitting, this.shared];
    for (const trail of all) trail.clear();
    let total = DOUBT;
    let recency = 1;
    for (const { room } of member.visits.slice(-LATEST_THREADS).reverse()) {
      const weight = recency / sqrt(room.visits.length);
      recency *= 0.7;
      for (const { member: classmate, step } of room.visits.slice(-LATEST_CLASSMATES)) {
        if (classmate === member) continue;
        total += weight;
        this.#follow(classmate, step, weight);
      }
    }
    for (const trail of all) trail.scale(1 / total);
  }

  #follow({ path, pathTimes }: ForumStudent, met: number, weight: number): void {
    const last = min(met + STEPS_AHEAD, path.length - 1);
    let onward = weight;
    for (let step = max(0, met - STEPS_AROUND); step <= last; step++) {
      if (abs(pathTimes[step]! - pathTimes[met]!) < SITTING)
        this.sameSitting.add(path[step]!, weight);
      if (step <= met) continue;
      this.next.add(path[step]!, onward);
      onward *= 0.8;
    }
    const share = weight / sqrt(path.length);
    for (let step = max(0, path.length - CLASSMATE_THREADS); step < path.length; step++) {
      this.shared.add(path[step]!, share);
    }
  }
}
