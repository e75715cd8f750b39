import { HOUR } from '../../course/time.ts';
import type { Member, Room } from './forum.ts';

const { abs, max, min, sqrt } = Math;

const LATEST_THREADS = 10;
const LATEST_CLASSMATES = 20;
const STEPS_AHEAD = 8;
const STEPS_AROUND = 6;
const CLASSMATE_THREADS = 15;
const SITTING = 6 * HOUR;
/** A few classmates' trails say less than many. */
const DOUBT = 0.3;

/** What the classmates who were in a student's latest threads did about one other thread. */
export interface Trail {
  /** They went to it next. */
  next: number;
  /** They posted in it at the same sitting. */
  sameSitting: number;
  /** They have been in it at all. */
  shared: number;
}

/** Each figure is a share of those classmates, weighted by how lately and closely they met. */
export function trailsFrom(member: Member): Map<Room, Trail> {
  const trails = new Map<Room, Trail>();
  const trailTo = (room: Room): Trail => {
    let trail = trails.get(room);
    if (!trail) trails.set(room, (trail = { next: 0, sameSitting: 0, shared: 0 }));
    return trail;
  };

  const likeness = new Map<Member, number>();
  let total = DOUBT;
  let recency = 1;
  for (const { room } of member.visits.slice(-LATEST_THREADS).reverse()) {
    const weight = recency / sqrt(room.visits.length);
    recency *= 0.7;
    for (const { member: classmate, step, at } of room.visits.slice(-LATEST_CLASSMATES)) {
      if (classmate === member) continue;
      likeness.set(classmate, (likeness.get(classmate) ?? 0) + weight);
      total += weight;
      const last = min(step + STEPS_AHEAD, classmate.visits.length - 1);
      let onward = weight;
      for (let other = max(0, step - STEPS_AROUND); other <= last; other++) {
        const visit = classmate.visits[other]!;
        if (abs(visit.at - at) < SITTING) trailTo(visit.room).sameSitting += weight;
        if (other <= step) continue;
        trailTo(visit.room).next += onward;
        onward *= 0.8;
      }
    }
  }
  for (const [{ visits }, weight] of likeness) {
    const share = weight / sqrt(visits.length);
    for (const { room } of visits.slice(-CLASSMATE_THREADS)) trailTo(room).shared += share;
  }
  for (const trail of trails.values()) {
    trail.next /= total;
    trail.sameSitting /= total;
    trail.shared /= total;
  }
  return trails;
}
