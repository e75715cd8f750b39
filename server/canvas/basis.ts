// All that Canvas says about one topic's audience. A sync and a confirmation both start from here.
import type { AudienceBasis, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { assignedToAll, isExplained, isInModule, readAssignTo, sectionIdsOf } from './assign-to.ts';
import type { AssignTo } from './assign-to.ts';
import { markOf } from './marks.ts';
import { groupIdsIn } from './members.ts';
import type { Tags } from './members.ts';
import type { ModulePlacement } from './modules.ts';
import type { Assignee } from './overrides.ts';
import type { CourseSource } from './source.ts';
import type { CanvasTopic, ListedTopic } from './topic-list.ts';

export interface TopicTerms {
  row: CanvasTopic;
  tray: AssignTo;
  placements: ModulePlacement[];
}

/** Null when the modules cannot be read. */
export type PlacementsOf = ((topic: CanvasTopic) => ModulePlacement[]) | null;

/** For a topic that is its own root. Null when Canvas withholds any of it. */
export async function readTerms(
  source: CourseSource,
  { row, groupId }: ListedTopic,
  placementsOf: PlacementsOf,
): Promise<TopicTerms | null> {
  if (groupId !== null) return { row, tray: assignedToAll(row), placements: [] };
  const tray = await readAssignTo(source, row.id);
  if (!tray || !placementsOf || !isExplained(tray)) return null;
  return { row, tray, placements: placementsOf(row) };
}

export function isGated({ gate, published }: ModulePlacement): boolean {
  return gate !== null && published;
}

/** Null when the members of a tag that it names are unknown. */
export function basisOf(
  { row, tray, placements }: TopicTerms,
  tags: Tags,
  isCoursePublished: boolean,
  now: Time,
): AudienceBasis | null {
  const groupIds = groupIdsIn(tray.overrides);
  if (groupIds.some((id) => tags.get(id) === null)) return null;
  const sectionIds = sectionIdsOf(tray, row);
  const mark = markOf(
    [isCoursePublished, row.published, row.locked, row.comments_disabled, row.anonymous_state],
    [row.require_initial_post, row.discussion_type, row.delayed_post_at, sectionIds],
    tray,
    // An override that has closed no longer lends its opening date.
    tray.overrides.map(({ lock_at: lockAt }) => (lockAt ?? Infinity) <= now),
    placements,
    groupIds.map((id) => tags.get(id)),
  );
  return {
    mark,
    bySection:
      sectionIds !== null || tray.overrides.some((each) => each.course_section_id !== null),
    byGroup: groupIds.some((id) => !tags.has(id)),
    byProgress: placements.some(isGated),
  };
}

/**
 * The placements through which a student can get at the topic. Someone who has it by an override
 * of its own, outside their modules, cannot make progress there, so only an ungated one serves.
 */
export function waysIn(
  { tray, placements }: TopicTerms,
  student: Assignee,
  reachedItemIds: Set<Id> | null,
): ModulePlacement[] {
  const theirs = placements.filter(({ moduleId }) => isInModule(tray, moduleId, student));
  return (theirs.length > 0 ? theirs : placements).filter(
    ({ itemId, published, gate }) => published && (!gate || reachedItemIds?.has(itemId)),
  );
}
