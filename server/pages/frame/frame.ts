import { HOUR } from '../../course/time.ts';
import type { StaffContext } from '../shell/reply.ts';
import type { DateFormats } from '../format/dates.ts';
import type { Filter, Scope } from '../scope/scope.ts';

interface NavigationItem {
  path: string;
  label: string;
  /** It speaks of the whole course, so section-limited staff are not offered it. */
  wholeCourse?: boolean;
}

const INSIGHTS: NavigationItem[] = [
  { path: '/accuracy', label: 'How well does this work here?' },
  { path: '/impact', label: 'Did it help?' },
  { path: '/paths', label: 'Learning paths', wholeCourse: true },
  { path: '/groups', label: 'Groups' },
  { path: '/study', label: 'Study report' },
];

const TABS: (NavigationItem & { within?: NavigationItem[] })[] = [
  { path: '/this-week', label: 'This week' },
  { path: '/everyone', label: 'Everyone' },
  { path: '/class-map', label: 'Class map' },
  { path: '/goals', label: 'Goals' },
  { path: '/accuracy', label: 'Insights', within: INSIGHTS },
  { path: '/settings', label: 'Settings', wholeCourse: true },
];

/** Syncs are hourly, so data this old means that something has stopped. */
const STALE_AFTER = 3 * HOUR;
const MOST_GAPS = 12;
const CHOICES = ['arrange', 'period', 'show', 'sort', 'order'];

type NavigationLink = NavigationItem & { current: boolean };

/** What `views/staff/` draws around a page. */
export interface StaffFrame {
  tabs: NavigationLink[];
  subTabs: NavigationLink[];
  filters: Filter[];
  filter: Filter | null;
  /** The page's own choices, such as its sorting, which a change of filter keeps. */
  choices: [string, string][];
  limited: boolean;
  asOf: string | null;
  /** Whether the page offers newer data as it arrives. One that holds a draft does not. */
  refreshable: boolean;
  staleSince: string | null;
  purgeOn: string | null;
  gaps: string[];
}

/** `scope` is null on a page that does not need the analysed course. */
export function frameFor(
  { course: { generation, purgeAt }, sectionLimit, path, query, now }: StaffContext,
  { scope, dates, filtered }: { scope: Scope | null; dates: DateFormats; filtered: boolean },
): StaffFrame {
  const limited = sectionLimit !== null;
  const isAt = (place: NavigationItem): boolean => `${path}/`.startsWith(`${place.path}/`);
  const links = (places: typeof TABS): NavigationLink[] =>
    places
      .filter(({ wholeCourse }) => !(wholeCourse && limited))
      .map((place) => ({ ...place, current: (place.within ?? [place]).some(isAt) }));
  const isStale = generation && now - generation.syncedAt > STALE_AFTER;
  return {
    tabs: links(TABS),
    subTabs: INSIGHTS.some(isAt) ? links(INSIGHTS) : [],
    filters: scope && filtered ? scope.filters : [],
    filter: scope?.filter ?? null,
    choices: choicesIn(query),
    limited,
    asOf: generation && dates.moment(generation.syncedAt),
    refreshable: knownPage(path) === path,
    staleSince: isStale ? dates.ago(generation.syncedAt) : null,
    purgeOn: purgeAt === null ? null : dates.day(purgeAt),
    gaps: scope && scope.students.length > 0 ? gapsFor(scope) : [],
  };
}

/** The page of the navigation that a form came from, or else the first. */
export function knownPage(path: string | null): string {
  return [...TABS, ...INSIGHTS].find((place) => place.path === path)?.path ?? '/this-week';
}

export function choicesIn(fields: URLSearchParams): [string, string][] {
  return [...fields].filter(([name]) => CHOICES.includes(name));
}

function gapsFor({ course, limited }: Scope): string[] {
  // A discussion's title can belong to another section.
  const gaps = new Set(
    course.gaps.map(({ topicId, explanation }) =>
      limited && topicId !== null ? 'Some discussions could not be read in full.' : explanation,
    ),
  );
  const more = gaps.size - MOST_GAPS;
  return more > 0 ? [...[...gaps].slice(0, MOST_GAPS), `And ${more} more.`] : [...gaps];
}
