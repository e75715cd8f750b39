import { median, sum } from 'd3-array';
import { eventsBesidePosts } from '../course/activities.ts';
import { appended } from '../course/appended.ts';
import { AUTHORING_ACTIONS } from '../course/assets.ts';
import type { Course } from '../course/course.ts';
import { isStudent, studentsOf } from '../course/people.ts';
import { linkedPost, linkedPostsOf } from '../course/post-links.ts';
import type { LinkedPost } from '../course/post-links.ts';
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

/** What is counted for one person. Assets point at it, so that an id is looked up once. */
interface PersonCounts {
  isStudent: boolean;
  popularities: number[];
  visited: number;
  /** Assets that they made whose ids are unknown. */
  unnamed: number;
}

/** Either list may name someone twice. */
interface Asset {
  authors: PersonCounts[];
  visitors: PersonCounts[];
}

export function measureSociality(course: Course): Map<Id, Sociality> {
  const { assets, countsOf } = gatherAssets(course);
  for (const asset of assets) {
    const authors = distinct(asset.authors);
    const isStaffWork = authors.length > 0 && !authors.some((author) => author.isStudent);
    if (isStaffWork) continue;
    let popularity = 0;
    for (const visitor of distinct(asset.visitors)) {
      if (!visitor.isStudent || authors.includes(visitor)) continue;
      visitor.visited++;
      popularity++;
    }
    for (const author of authors) author.popularities.push(popularity);
  }

  const namesAssets = assets.length > 0 || course.events.length === 0;
  return new Map(
    studentsOf(course).map(({ id }) => {
      const { popularities, visited, unnamed } = countsOf(id);
      const sociality = {
        medianAssetPopularity: median(popularities) ?? null,
        totalAssetPopularity: popularities.length > 0 ? sum(popularities) : null,
        assetsAuthored: popularities.length + unnamed,
        peerAssetsVisited: namesAssets ? visited : null,
      };
      return [id, sociality];
    }),
  );
}

function distinct<T>(items: T[]): T[] {
  return items.length < 2 ? items : [...new Set(items)];
}

function gatherAssets(course: Course): { assets: Asset[]; countsOf: (id: Id) => PersonCounts } {
  const people = new Map<Id, PersonCounts>();
  const countsOf = (id: Id): PersonCounts => {
    let counts = people.get(id);
    if (!counts)
      people.set(
        id,
        (counts = { isStudent: isStudent(course, id), popularities: [], visited: 0, unnamed: 0 }),
      );
    return counts;
  };
  // Posts are found by their place, which is far quicker than by id.
  const assets = new Map<Id, Asset>();
  const posts = linkedPostsOf(course);
  const ofPosts = new Array<Asset | undefined>(posts.length).fill(undefined);
  const assetOf = ({ index }: LinkedPost): Asset =>
    (ofPosts[index] ??= { authors: [], visitors: [] });
  const assetNamed = (id: Id): Asset => {
    const post = linkedPost(course, id);
    if (post) return assetOf(post);
    if (!assets.has(id)) assets.set(id, { authors: [], visitors: [] });
    return assets.get(id)!;
  };
  for (const linked of posts) {
    const { post, parent } = linked;
    if (post.authorId === null) continue;
    const author = countsOf(post.authorId);
    addTo(assetOf(linked), 'authors', author);
    if (parent) addTo(assetOf(parent), 'visitors', author);
  }
  for (const { actorId, action, assetId } of eventsBesidePosts(course)) {
    if (AUTHORING_ACTIONS.has(action)) {
      if (assetId === null) countsOf(actorId).unnamed++;
      else addTo(assetNamed(assetId), 'authors', countsOf(actorId));
    } else if (assetId !== null && INTERACTIONS.has(action)) {
      addTo(assetNamed(assetId), 'visitors', countsOf(actorId));
    }
  }
  return { assets: [...ofPosts.filter((asset) => !!asset), ...assets.values()], countsOf };
}

function addTo(asset: Asset, list: keyof Asset, person: PersonCounts): void {
  asset[list] = appended(asset[list], person);
}
