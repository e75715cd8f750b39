import { indexById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import type { Snapshot } from '../score.ts';
import { FLAG_KINDS } from './types.ts';
import type { FlagKind, StudentAttention } from './types.ts';

/** Flagged students as staff meet them. Each is in exactly one of the three lists of ids. */
export interface AttentionList {
  /** The short list. It is never padded. */
  listedIds: Id[];
  /** Within reach, but past the short list's end. */
  furtherIds: Id[];
  longGoneIds: Id[];
  /** Each kind that any of them has, and how many of its students are on the short list. */
  kinds: { kind: FlagKind; studentIds: Id[]; listed: number }[];
}

/** `flaggedIds` is the published order, less anyone whom this reader may not see or has set aside. */
export function attentionList(
  flaggedIds: readonly Id[],
  students: ReadonlyMap<Id, StudentAttention>,
  { listLength }: Pick<CourseSettings, 'listLength'>,
): AttentionList {
  const reachableIds = flaggedIds.filter((id) => !students.get(id)!.longGone);
  const listedIds = reachableIds.slice(0, listLength);
  return {
    listedIds,
    furtherIds: reachableIds.slice(listLength),
    longGoneIds: flaggedIds.filter((id) => students.get(id)!.longGone),
    kinds: FLAG_KINDS.flatMap((kind) => {
      const hasIt = (id: Id): boolean => students.get(id)!.flags.some((flag) => flag.kind === kind);
      const studentIds = flaggedIds.filter(hasIt);
      if (studentIds.length === 0) return [];
      return { kind, studentIds, listed: listedIds.filter(hasIt).length };
    }),
  };
}

/** The list of a reader who sees everyone, and has set nobody aside. */
export function wholeList(
  { attention, students }: Snapshot,
  settings: CourseSettings,
): AttentionList {
  return attentionList(attention.order, indexById(students), settings);
}
