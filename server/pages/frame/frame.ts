import { randomUUID } from 'node:crypto';
import { digestNotice } from '../../actions/messages/digest-notice.ts';
import { comingPurge } from '../../actions/records/lifetime.ts';
import { counted } from '../../course/counted.ts';
import { HOUR } from '../../course/time.ts';
import type { DateFormats } from '../format/dates.ts';
import type { PersonView } from '../format/person.ts';
import type { Filter } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';
import { placeOf } from '../shell/places.ts';
import type { PageReply } from '../shell/reply.ts';
import type { StaffPages } from '../templates.ts';
import { following } from '../updates/news.ts';
import type { Following } from '../updates/news.ts';
import { countsExchanges, gapsFor } from './gaps.ts';

interface NavigationItem {
  path: string;
  label: string;
  /** It speaks of the whole course, so section-limited staff are not offered it. */
  wholeCourse?: boolean;
  /** The paths of pages that are reached from it. */
  leadsTo?: string[];
}

const INSIGHTS: NavigationItem[] = [
  { path: '/results', label: 'Results' },
  { path: '/groups', label: 'Groups' },
  { path: '/research', label: 'Research', leadsTo: ['/paths'] },
];

const TABS: (NavigationItem & { within?: NavigationItem[] })[] = [
  { path: '/this-week', label: 'This week' },
  { path: '/discussions', label: 'Discussions' },
  { path: '/everyone', label: 'Everyone' },
  { path: '/class-map', label: 'Class map' },
  { path: '/goals', label: 'Goals' },
  { path: '/results', label: 'Insights', within: INSIGHTS },
  { path: '/settings', label: 'Settings', wholeCourse: true },
];

/** Syncs are hourly, so data this old means that something has stopped. */
const STALE_AFTER = 3 * HOUR;

type NavigationLink = NavigationItem & { current: boolean };

/** What `views/frame/` draws around a page. */
export interface StaffFrame {
  tabs: NavigationLink[];
  subTabs: NavigationLink[];
  filters: Filter[];
  filter: Filter | null;
  limited: boolean;
  asOf: string | null;
  staleSince: string | null;
  purgeOn: string | null;
  digestNotice: string | null;
  gaps: string[];
  countsExchanges: boolean;
}

/** What `staffPage` adds to each page's own locals. */
export interface StaffLocals {
  frame: StaffFrame;
  dates: DateFormats;
  counted: typeof counted;
  /** By this a form that is posted twice can be known. */
  formKey: string;
  /** This page's address, for a form's `back`. */
  here: string;
  updates: Following;
  /** A person whose avatar stands beside the title. */
  portrait: PersonView | null;
}

/** A page with the navigation, its `title` as the heading, and the state of the sync. */
export function staffPage<View extends keyof StaffPages>(
  staff: Staff,
  view: View,
  locals: StaffPages[View],
  status = 200,
): PageReply {
  const shared: StaffLocals = {
    frame: frameFor(staff),
    dates: staff.dates,
    counted,
    formKey: randomUUID(),
    here: placeOf(staff),
    updates: following(staff),
    portrait: null,
  };
  return { kind: 'page', view, layout: 'frame/layout', locals: { ...shared, ...locals }, status };
}

function frameFor(staff: Staff): StaffFrame {
  const { stored, sectionLimit, path, now, scope, dates, filtered } = staff;
  const { generation } = stored;
  const purge = comingPurge(stored, staff.config.retentionDays, now);
  const limited = sectionLimit !== null;
  const isAt = (place: NavigationItem): boolean =>
    [place.path, ...(place.leadsTo ?? [])].some((start) => `${path}/`.startsWith(`${start}/`));
  const links = (places: typeof TABS): NavigationLink[] =>
    places
      .filter(({ wholeCourse }) => !(wholeCourse && limited))
      .map((place) => ({ ...place, current: (place.within ?? [place]).some(isAt) }));
  const isStale = generation && now - generation.syncedAt > STALE_AFTER;
  return {
    tabs: links(TABS),
    subTabs: INSIGHTS.some(isAt) ? links(INSIGHTS) : [],
    filters: filtered ? scope.filters : [],
    filter: scope.filter,
    limited,
    asOf: generation && dates.moment(generation.syncedAt),
    staleSince: isStale ? dates.ago(generation.syncedAt) : null,
    gaps: gapsFor(scope, path),
    countsExchanges: countsExchanges(path),
    purgeOn: purge && dates.day(purge.at),
    digestNotice:
      path === '/this-week' && !limited ? (digestNotice(stored, now)?.text ?? null) : null,
  };
}
