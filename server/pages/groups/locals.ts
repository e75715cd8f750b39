import type { GroupCandidate, ProposedGroup } from './groups.ts';

/** With a sentence on when they work, where one is true. */
type Timed<Subject> = Subject & { when: string | null };

export interface GroupsLocals {
  students: GroupCandidate[];
  pairing: { student?: GroupCandidate; partners: Timed<GroupCandidate>[] } | null;
  size: number;
  sizes: number[];
  groups: Timed<ProposedGroup>[];
  groupCount: number;
  /** Those who may be shown as isolated. */
  isolatedIds: ReadonlySet<string>;
  whollyIsolated: number;
}
