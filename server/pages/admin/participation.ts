import { groups } from 'd3-array';
import { z } from 'zod';
import { FEWEST_FOR_ADMINS } from '../../actions/schools/course-figures.ts';
import { counted } from '../../course/counted.ts';
import type { CsvRow } from '../../files/csv-out.ts';
import { audit } from '../../store/audit.ts';
import { listCourseFigures } from '../../store/courses.ts';
import type { Category } from '../../store/courses.ts';
import { csvInTurns } from '../format/csv.ts';
import { datesFor, isoDay } from '../format/dates.ts';
import { byName } from '../format/labels.ts';
import { paged } from '../format/paging.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { figureRow, totalsOf } from './figures.ts';
import type { FigureRow } from './figures.ts';
import { adminPage, PAGE_SIZE } from './frame.ts';

const LABELS = { term: 'Term', account: 'Sub-account' };
const KINDS = ['term', 'account'] as const;
type CategoryKind = (typeof KINDS)[number];

/** Each is an id, or '' for all. */
const choiceQuery = z.object({ term: text, account: text });

async function loadRows({ school, query }: PageContext): Promise<{
  all: FigureRow[];
  chosen: FigureRow[];
  choice: Record<CategoryKind, string>;
}> {
  const choice = parse(choiceQuery, query);
  const all = (await listCourseFigures(school.id)).map(figureRow);
  const chosen = all.filter((row) =>
    KINDS.every((kind) => ['', row[kind].id].includes(choice[kind])),
  );
  return { all, chosen: chosen.sort(byName), choice };
}

function groupedBy(rows: FigureRow[], kind: CategoryKind): (Category & { rows: FigureRow[] })[] {
  return groups(rows, (row) => row[kind].id)
    .map(([id, own]) => ({ id, name: own[0]?.[kind].name ?? '', rows: own }))
    .sort(byName);
}

export async function showParticipation(context: PageContext): Promise<PageReply> {
  const { all, chosen, choice } = await loadRows(context);
  const kind = groupedBy(chosen, 'term').length > 1 ? 'term' : 'account';
  const parts = groupedBy(chosen, kind);
  const queryFor = (change = {}): string => String(new URLSearchParams({ ...choice, ...change }));
  const { shown, paging } = paged(chosen, context.query, PAGE_SIZE);
  return adminPage(context, 'admin/participation', {
    title: 'Participation',
    courseCount: all.length,
    filters: KINDS.map((name) => ({
      name,
      label: LABELS[name],
      chosen: choice[name],
      choices: groupedBy(all, name),
    })),
    grouping: LABELS[kind],
    groups: [
      ...parts.map(({ id, name, rows }) => ({
        name,
        path: parts.length > 1 ? `/admin/participation?${queryFor({ [kind]: id })}` : null,
        totals: totalsOf(rows),
      })),
      ...(parts.length > 1 ? [{ name: 'All of these', path: null, totals: totalsOf(chosen) }] : []),
    ],
    courses: shown.map((row) => {
      const dates = datesFor(row.timeZone, row.timeZone, context.now);
      return { ...row, day: (at) => dates.day(at) };
    }),
    paging,
    query: queryFor(),
    fewest: FEWEST_FOR_ADMINS,
  });
}

const HEADER = [
  ...['Course', 'Canvas id', 'Term', 'Sub-account', 'Students'],
  ...['Week starting', 'Students with an exchange that week', 'Share with an exchange'],
  ...['Period from', 'Period to', 'First posts', 'First posts answered', 'Share answered'],
  ...['Students flagged', 'Flagged students followed up', 'Note'],
];

function csvRow(row: FigureRow): CsvRow {
  const { name, id, term, account, students, shares, week, period, timeZone, lacks } = row;
  const { connected, answered, flagged, followedUp } = shares;
  const day = (at: number | undefined): string | null => (at ? isoDay(at, timeZone) : null);
  const share = (part: typeof connected): number | null =>
    part && Math.round((1000 * part.count) / part.of) / 1000;
  return [
    ...[name, id, term.name, account.name, students],
    ...[day(week?.from), connected?.count ?? null, share(connected)],
    ...[day(period?.from), day(period?.to), answered?.of ?? null, answered?.count ?? null],
    ...[share(answered), flagged?.count ?? null, followedUp?.count ?? null, lacks],
  ];
}

export async function downloadParticipation(context: PageContext): Promise<PageReply> {
  const { school, session } = context;
  const { chosen } = await loadRows(context);
  await audit({
    schoolId: school.id,
    actorId: session.realUserId ?? session.userId,
    action: 'export',
    detail: `participation of ${counted(chosen.length, 'course')}`,
  });
  return download('participation.csv', await csvInTurns(HEADER, chosen, csvRow));
}
