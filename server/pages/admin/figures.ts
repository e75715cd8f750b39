// Each course's figures as shares, and their totals.
import { sum } from 'd3-array';
import { FEWEST_FOR_ADMINS } from '../../actions/schools/course-figures.ts';
import type { Id } from '../../course/record.ts';
import type { Span, Time } from '../../course/time.ts';
import type { Category, ListedCourse } from '../../store/courses.ts';

export const FIGURES = ['connected', 'answered', 'flagged', 'followedUp'] as const;

/** Null where it is missing or hidden. */
export type Shares = Record<(typeof FIGURES)[number], { count: number; of: number } | null>;

export interface FigureRow {
  id: Id;
  name: string;
  term: Category;
  account: Category;
  /** Why it has no figures at all. */
  lacks: string | null;
  students: number | null;
  shares: Shares;
  /** That of `connected`. */
  week: Span | null;
  /** That of the other shares. */
  period: { from: Time; to: Time } | null;
  timeZone: string;
}

export interface FigureTotals {
  courses: number;
  /** How many of them have figures. */
  counted: number;
  students: number | null;
  shares: Shares;
}

export function figureRow(course: ListedCourse): FigureRow {
  const { canvasId, name, term, account, generation } = course;
  const lacks = whyNoFigures(course);
  const { students = 0, scoredAt = null, figures } = (lacks === null && generation) || {};
  const { week = null, posts = null, flags = null } = figures ?? {};
  return {
    id: canvasId,
    name,
    term: named(term, 'Term'),
    account: named(account, 'Sub-account'),
    lacks,
    students: figures ? students : null,
    shares: {
      connected: week && { count: week.connected, of: students },
      answered: posts && { count: posts.answered, of: posts.count },
      flagged: flags && { count: flags.flagged, of: students },
      followedUp: flags && { count: flags.followedUp, of: flags.flagged },
    },
    week,
    period: figures && scoredAt !== null ? { from: figures.from, to: scoredAt } : null,
    timeZone: generation?.timeZone ?? 'UTC',
  };
}

function whyNoFigures({ connection, generation }: ListedCourse): string | null {
  if (!connection) return 'Not connected';
  if (generation?.scoredAt && generation.students < FEWEST_FOR_ADMINS)
    return `Hidden: fewer than ${FEWEST_FOR_ADMINS} students`;
  return generation?.figures ? null : 'Not analysed yet';
}

function named(category: Category | null | undefined, kind: string): Category {
  if (!category) return { id: 'unknown', name: `${kind} not known` };
  return { id: category.id, name: category.name || `${kind} ${category.id}` };
}

/** Adds up only what the rows show, so that subtracting them leaves nothing. */
export function totalsOf(rows: FigureRow[]): FigureTotals {
  const counted = rows.filter(({ lacks }) => lacks === null);
  const shares = FIGURES.map((name) => {
    const known = counted.flatMap((row) => row.shares[name] ?? []);
    const total = { count: sum(known, ({ count }) => count), of: sum(known, ({ of }) => of) };
    return [name, known.length > 0 ? total : null];
  });
  return {
    courses: rows.length,
    counted: counted.length,
    students: counted.length > 0 ? sum(counted, ({ students }) => students) : null,
    shares: Object.fromEntries(shares) as Shares,
  };
}
