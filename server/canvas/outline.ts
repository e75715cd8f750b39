import type { Gap, Id, Topic } from '../course/record.ts';
import type { AudienceContext, AudiencePlan } from './audiences.ts';
import type { CourseAccess } from './course-access.ts';
import { calendarOf } from './course-details.ts';
import type { CourseDetails } from './course-details.ts';
import { hasNewAudience, planAudiences } from './freshness.ts';
import { gapFor, gapsFrom } from './gaps.ts';
import type { Listing } from './lists.ts';
import { markOf } from './marks.ts';
import { readPlacements } from './modules.ts';
import type { CanvasReading, Memory, Sync } from './reading.ts';
import { keyOfOpening } from './source.ts';
import { lacksGroups, readRoster, ROSTER_SOURCES, rosterOf } from './roster.ts';
import type { Roster } from './roster.ts';
import { listCourseTopics, listGroupTopics } from './topic-list.ts';
import type { ListedTopic } from './topic-list.ts';

/** The people and the list of topics, from which the rest of a sync is planned. */
export interface Outline {
  context: AudienceContext;
  listed: ListedTopic[];
  /** The known topics that may be missing only because a list could not be read in full. */
  unlisted: Topic[];
  gaps: Gap[];
  plan: AudiencePlan;
  memory: Pick<Memory, 'rosterAt' | 'roster' | 'modules'>;
}

export async function readOutline(
  sync: Sync,
  details: CourseDetails,
  access: CourseAccess,
): Promise<Outline> {
  const { previous, depth, now } = sync;
  const quick = previous && depth === 'active' ? await quickOutline(sync, access, previous) : null;
  if (quick) return quick;

  const [ofCourse, roster, placementsOf] = await Promise.all([
    listCourseTopics(sync),
    readRoster(sync, access, calendarOf(details).endAt),
    readPlacements(sync),
  ]);
  const topics = await withGroupTopics(sync, ofCourse, roster);
  // A student's progress says "locked" until a module's date, so that date passing is a change.
  const placements = ofCourse.rows.flatMap(({ row }) => placementsOf?.(row) ?? []);
  const openings = [...new Set(roster.openings.values())].map(keyOfOpening);
  const modules = markOf(
    !placementsOf,
    placements,
    placements.map(({ gate, unlockAt }) => gate && (unlockAt ?? now) > now),
    [...new Set(openings)].sort(),
  );
  const changes = {
    roster: roster.mark !== previous?.memory.roster,
    modules: modules !== previous?.memory.modules,
  };
  const context = { access, roster, placementsOf };
  return {
    context,
    ...topics,
    plan: planAudiences(sync, topics.listed, context, changes),
    memory: { rosterAt: now, roster: roster.mark, modules },
  };
}

/** From the topic lists alone. Null if an audience has changed, which calls for today's roster. */
async function quickOutline(
  sync: Sync,
  access: CourseAccess,
  previous: CanvasReading,
): Promise<Outline | null> {
  const roster = rosterOf({ ...previous.facts, gaps: gapsFrom(previous, ROSTER_SOURCES) });
  if (lacksGroups(roster) && roster.groups.length > 0) return null;
  const isChanged = (topic: ListedTopic): boolean => hasNewAudience(sync, topic, access);
  const ofCourse = await listCourseTopics(sync);
  if (ofCourse.rows.some(isChanged)) return null;
  const topics = await withGroupTopics(sync, ofCourse, roster);
  if (topics.listed.some(isChanged)) return null;
  return {
    context: { access, roster, placementsOf: null },
    ...topics,
    plan: { rootIds: new Set(), afreshIds: new Set(), advancingIds: new Set() },
    memory: previous.memory,
  };
}

async function withGroupTopics(
  sync: Sync,
  ofCourse: Listing<ListedTopic>,
  roster: Roster,
): Promise<Pick<Outline, 'listed' | 'unlisted' | 'gaps'>> {
  const roots = new Map(ofCourse.rows.map(({ row }) => [row.id, row]));
  const unsureGroupIds = new Set(roster.unsure.groupIds);
  const lists = await Promise.all(
    roster.groups
      .filter(({ id }) => !unsureGroupIds.has(id))
      .map(async ({ id }) => {
        const list = await listGroupTopics(sync, id, roots);
        if (!list.isWhole) unsureGroupIds.add(id);
        return list;
      }),
  );
  const listed = [ofCourse, ...lists].flatMap(({ rows }) => rows);
  const areWhole = ofCourse.isWhole && lists.every(({ isWhole }) => isWhole);
  if (areWhole && !lacksGroups(roster)) return { listed, unlisted: [], gaps: [] };

  const listedIds = new Set(listed.map(({ row }) => row.id));
  const mayBeThere = ({ id, group }: Topic): boolean => {
    if (!group) return !ofCourse.isWhole;
    const hasRoot = group.rootTopicId === id || roots.has(group.rootTopicId);
    return hasRoot ? unsureGroupIds.has(group.id) : !ofCourse.isWhole;
  };
  const unlisted = (sync.previous?.facts.topics ?? []).filter(
    (topic) => !listedIds.has(topic.id) && mayBeThere(topic),
  );
  const gapIn = (topicId: Id | undefined, what: string): Gap =>
    gapFor(sync, {
      source: 'topic',
      topicId,
      routes: ['courseTopics', 'groupTopics', 'groups', 'groupMemberships'],
      what,
      effect: 'some posts may be missing',
      hidesActivity: topicId === undefined,
    });
  const gaps = [
    ...(areWhole
      ? []
      : [gapIn(undefined, 'every discussion in the lists of the course and its groups')]),
    ...[...roots.values()]
      .filter(
        (root) => root.published && root.group_topic_children.some(({ id }) => !listedIds.has(id)),
      )
      .map(({ id, title }) => gapIn(id, `every group's copy of “${title}”`)),
    ...unlisted
      .filter(({ kind, group }) => kind === 'prompt' && !group)
      .map(({ id, title }) => gapIn(id, `“${title}”`)),
  ];
  return { listed, unlisted, gaps };
}
