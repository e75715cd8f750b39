import { FlowNetwork } from './min-cost-flow.ts';

/** Values are rounded to this many parts. The flow is optimal to within a part on each arc. */
const PARTS = 2e4;

/** A student or a thread. */
export interface Quota {
  /** The most offers that it may be part of. */
  capacity: number;
  /** What the first, second, ... offer that meets its need earns. Positive, and never rising. */
  rewards: number[];
}

export interface Offer {
  /** Positions in the problem's lists. */
  student: number;
  thread: number;
  value: number;
  meetsStudentNeed: boolean;
  meetsThreadNeed: boolean;
}

export interface AssignmentProblem<T extends Offer> {
  students: Quota[];
  threads: Quota[];
  offers: T[];
  /** Earned for each student who gets any offer at all. */
  firstOfferReward: number;
}

/**
 * The offers of the greatest total value and reward, as a minimum-cost flow:
 *   student → (student's gate) → (thread's gate) → thread → sink
 * An offer that meets a need passes through that party's gate, whose first arcs pay the rewards.
 */
export function assign<T extends Offer>(problem: AssignmentProblem<T>): Set<T> {
  const network = new FlowNetwork();
  const connect = (from: number, to: number, capacity: number, value: number): number =>
    network.addArc(from, to, capacity, -Math.round(value * PARTS));
  const connectGate = (from: number, to: number, { capacity, rewards }: Quota): void => {
    for (const reward of rewards) connect(from, to, 1, reward);
    connect(from, to, capacity, 0);
  };
  const nodesOf = (party: Quota, supply: number): { own: number; gate: number } => {
    const own = network.addNode(supply);
    return { own, gate: party.rewards.length > 0 ? network.addNode(0) : own };
  };

  const offered = new Set(problem.offers.map(({ thread }) => thread));
  const threads = problem.threads.map((thread, index) => {
    if (!offered.has(index)) return null;
    const { own, gate } = nodesOf(thread, 0);
    connect(own, FlowNetwork.SINK, thread.capacity, 0);
    if (gate !== own) connectGate(gate, own, thread);
    return { own, gate };
  });
  const students = problem.students.map((student) => nodesOf(student, student.capacity));
  const arcs = problem.offers.map((offer) => {
    const [student, thread] = [students[offer.student]!, threads[offer.thread]!];
    const from = offer.meetsStudentNeed ? student.gate : student.own;
    return connect(from, offer.meetsThreadNeed ? thread.gate : thread.own, 1, offer.value);
  });
  problem.students.forEach((student, index) => {
    const { own, gate } = students[index]!;
    // Arcs straight to the sink are places left empty. The last of them forfeits the reward.
    connect(own, FlowNetwork.SINK, Math.max(0, student.capacity - 1), 0);
    connect(own, FlowNetwork.SINK, 1, -problem.firstOfferReward);
    if (gate !== own) connectGate(own, gate, student);
  });

  const flows = network.solve();
  return new Set(problem.offers.filter((_, index) => flows[arcs[index]!]! > 0));
}
