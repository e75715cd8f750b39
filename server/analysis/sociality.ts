import { median, sum } from 'd3-array';
import { activitiesOf } from '../course/activities.ts';
import { AUTHORING_ACTIONS } from '../course/assets.ts';
import type { Course } from '../course/course.ts';
import { isStudent, studentsOf } from '../course/people.ts';
import type { Id } from '../course/record.ts';

/**
 * The four measures of Yu, Pardos and Scott (2020). An asset's popularity is the number of
 * students, other than its authors, who interact with it.
 */
export interface Sociality {
  /** These two are null for a student with no asset whose audience can be counted. */
  medianAssetPopularity: number | null;
  totalAssetPopularity: number | null;
  assetsAuthored: number;
  /** Null when the source does not say which asset each event concerns. */
  peerAssetsVisited: number | null;
}

/** Viewing, reacting, commenting and reusing. Answering a post counts too. */
const INTERACTIONS = new Set([
  'view_asset',
  'deep_link_asset',
  'open_asset_from_whiteboard',
  'like',
  'dislike',
  'pin_asset',
  'repin_asset',
  'asset_comment',
  'whiteboard_add_asset',
  'remix_whiteboard',
]);

interface Asset {
  authorIds: Set<Id>;
  visitorIds: Set<Id>;
}

export function measureSociality(course: Course): Map<Id, Sociality> {
  const { assets, unnamedCounts } = gatherAssets(course);
  const tallies = new Map(
    studentsOf(course).map(({ id }) => [id, { popularities: [] as number[], visited: 0 }]),
  );
  for (const { authorIds, visitorIds } of assets) {
    const isStaffWork = authorIds.size > 0 && ![...authorIds].some((id) => isStudent(course, id));
    if (isStaffWork) continue;
    const peerIds = [...visitorIds].filter((id) => !authorIds.has(id) && isStudent(course, id));
    for (const id of authorIds) tallies.get(id)?.popularities.push(peerIds.length);
    for (const id of peerIds) {
      const tally = tallies.get(id);
      if (tally) tally.visited++;
    }
  }

  const namesAssets = assets.length > 0 || course.events.length === 0;
  return new Map(
    [...tallies].map(([id, { popularities, visited }]) => [
      id,
      {
        medianAssetPopularity: median(popularities) ?? null,
        totalAssetPopularity: popularities.length > 0 ? sum(popularities) : null,
        assetsAuthored: popularities.length + (unnamedCounts.get(id) ?? 0),
        peerAssetsVisited: namesAssets ? visited : null,
      },
    ]),
  );
}

/** `unnamedCounts` has how many assets each person made whose ids are unknown. */
function gatherAssets(course: Course): { assets: Asset[]; unnamedCounts: Map<Id, number> } {
  const assets = new Map<Id, Asset>();
  const unnamedCounts = new Map<Id, number>();
  const assetOf = (id: Id): Asset => {
    let asset = assets.get(id);
    if (!asset) assets.set(id, (asset = { authorIds: new Set(), visitorIds: new Set() }));
    return asset;
  };
  for (const { actorId, action, assetId, answeredId } of activitiesOf(course)) {
    if (answeredId !== undefined) assetOf(answeredId).visitorIds.add(actorId);
    if (AUTHORING_ACTIONS.has(action)) {
      if (assetId === null) unnamedCounts.set(actorId, (unnamedCounts.get(actorId) ?? 0) + 1);
      else assetOf(assetId).authorIds.add(actorId);
    } else if (assetId !== null && INTERACTIONS.has(action)) {
      assetOf(assetId).visitorIds.add(actorId);
    }
  }
  return { assets: [...assets.values()], unnamedCounts };
}
