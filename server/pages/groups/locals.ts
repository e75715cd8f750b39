import type { GroupCandidate, ProposedGroup } from './groups.ts';

export interface GroupsLocals {
  students: GroupCandidate[];
  pairing: { student?: GroupCandidate; partners: GroupCandidate[] } | null;
  size: number;
  sizes: number[];
  groups: ProposedGroup[];
  groupCount: number;
  whollyIsolated: number;
}
