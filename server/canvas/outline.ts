import type { Gap, Id } from '../course/record.ts';
import type { AudienceContext } from './audiences.ts';
import { accessOf, calendarOf } from './course-details.ts';
import type { CourseAccess, CourseDetails } from './course-details.ts';
import { audiencesToCheck, hasNewAudience } from './freshness.ts';
import { markOf } from './marks.ts';
import { readPlacements } from './modules.ts';
import { gapsFrom } from './reading.ts';
import type { CanvasReading, Memory, Sync } from './reading.ts';
import { lacksGroups, readRoster, ROSTER_SOURCES, rosterOf } from './roster.ts';
import type { Roster } from './roster.ts';
import { listCourseTopics, listGroupTopics } from './topic-list.ts';
import type { ListedTopic } from './topic-list.ts';

/** The people and the list of topics, from which the rest of a sync is planned. */
interface Outline {
  context: AudienceContext;
  listed: ListedTopic[];
  gaps: Gap[];
  /** The roots whose audience is to be checked. */
  checked: Set<Id>;
  memory: Pick<Memory, 'rosterAt' | 'roster' | 'modules'>;
}

const NO_GROUP_TOPICS: Gap = {
  source: 'topic',
  topicId: null,
  explanation: "The connected account may not read every group's own discussions.",
};

export async function readOutline(sync: Sync, details: CourseDetails): Promise<Outline> {
  const access = accessOf(details);
  const { previous, depth, now } = sync;
  const quick = previous && depth === 'active' ? await quickOutline(sync, access, previous) : null;
  if (quick) return quick;

  const [ofCourse, roster, placementsOf] = await Promise.all([
    listCourseTopics(sync),
    readRoster(sync, calendarOf(details).endAt),
    readPlacements(sync),
  ]);
  const { listed, gaps } = await withGroupTopics(sync, ofCourse, roster);
  // A student's progress says "locked" until a module's date, so that date passing is a change.
  const placements = ofCourse.flatMap(({ row }) => placementsOf?.(row) ?? []);
  const modules = markOf(
    !placementsOf,
    placements,
    placements.map(({ gate, unlockAt }) => gate && (unlockAt ?? now) > now),
  );
  const changes = {
    roster: roster.mark !== previous?.memory.roster,
    modules: modules !== previous?.memory.modules,
  };
  return {
    context: { access, roster, placementsOf },
    listed,
    gaps,
    checked: audiencesToCheck(sync, listed, access, changes),
    memory: { rosterAt: now, roster: roster.mark, modules },
  };
}

/** From the topic lists alone. Null if an audience has changed, which calls for today's roster. */
async function quickOutline(
  sync: Sync,
  access: CourseAccess,
  previous: CanvasReading,
): Promise<Outline | null> {
  const isChanged = (topic: ListedTopic): boolean => hasNewAudience(sync, topic, access);
  const ofCourse = await listCourseTopics(sync);
  if (ofCourse.some(isChanged)) return null;
  const roster = rosterOf({ ...previous.facts, gaps: gapsFrom(previous, ROSTER_SOURCES) });
  const { listed, gaps } = await withGroupTopics(sync, ofCourse, roster);
  if (listed.some(isChanged)) return null;
  return {
    context: { access, roster, placementsOf: null },
    listed,
    gaps,
    checked: new Set(),
    memory: previous.memory,
  };
}

async function withGroupTopics(
  sync: Sync,
  ofCourse: ListedTopic[],
  roster: Roster,
): Promise<Pick<Outline, 'listed' | 'gaps'>> {
  const roots = new Map(ofCourse.map(({ row }) => [row.id, row]));
  const lists = await Promise.all(
    roster.groups.map((group) => listGroupTopics(sync, group.id, roots)),
  );
  const listed = [...ofCourse, ...lists.flatMap((list) => list ?? [])];
  if (!lists.includes(null) && !lacksGroups(roster)) return { listed, gaps: [] };

  const listedIds = new Set(listed.map(({ row }) => row.id));
  const gaps = [...roots.values()]
    .filter(
      (root) => root.published && root.group_topic_children.some(({ id }) => !listedIds.has(id)),
    )
    .map(({ id, title }): Gap => ({
      source: 'topic',
      topicId: id,
      explanation: `The connected account may not read every group's posts in “${title}”.`,
    }));
  return { listed, gaps: lacksGroups(roster) ? gaps : [NO_GROUP_TOPICS, ...gaps] };
}
