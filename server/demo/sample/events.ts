import { bisect, cumsum, range } from 'd3-array';
import { randomLcg, randomLogNormal, randomNormal } from 'd3-random';
import { emptyRecord } from '../../course/record.ts';
import type { CourseEvent, CourseRecord, Id } from '../../course/record.ts';
import { DAY, HOUR, SECOND, WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { toCsv } from '../../files/csv-out.ts';

export interface EventOptions {
  students: number;
  events: number;
  /** Teams of students who tend to work at the same hours. */
  teams?: number;
  /** Each team keeps one time of the week all term, loosely. Otherwise it meets at a new hour each week. */
  weekly?: boolean;
  /** The standard deviation of the logarithm of a student's activity. */
  unevenness?: number;
  /** From 0 to 1. */
  seed?: number;
}

export interface EventLog {
  record: CourseRecord;
  lastAt: Time;
  teamOf: Map<Id, number>;
}

/** The course of Yu, Pardos and Scott (2020). */
export const PAPER_SIZE: EventOptions = { students: 114, events: 659_000 };

const TERM_START = Date.UTC(2016, 0, 18);
const WEEKS = 14;
const SHARE_AT_TEAM_HOURS = 0.4;
const RECENT_ASSETS = 400;

/** Each action's share of a log, in percent. */
const ACTIONS = Object.entries({
  update_whiteboard_element: 30,
  select_whiteboard_elements: 16,
  add_whiteboard_element: 8,
  open_whiteboard: 7,
  list_assets: 7,
  whiteboard_chat: 4,
  get_engagement_index: 2,
  view_asset: 12,
  like: 4,
  asset_comment: 4,
  add_asset: 6,
});
const RESPONSES = new Set(['view_asset', 'like', 'asset_comment']);

/** A SuiteC-like log of one term, in sittings by students of very unequal keenness. */
export function generateEvents(options: EventOptions): EventLog {
  const { students, teams = Math.ceil(Math.sqrt(students) / 2), seed = 0.42 } = options;
  const random = randomLcg(seed);
  const ids = range(students).map((index) => String(1001 + index));
  const events = sittings(ids, teams, options, random).sort((a, b) => a.at - b.at);
  nameAssets(events, random);
  const people = ids.map((id) => ({
    id,
    name: `Student, No. ${id}`,
    role: 'student' as const,
    sectionIds: [],
    enrolments: [{ from: TERM_START, to: null }],
    visits: null,
  }));
  return {
    record: { ...emptyRecord(), name: 'Generated events', people, events },
    lastAt: events.at(-1)?.at ?? TERM_START,
    teamOf: new Map(ids.map((id, index) => [id, index % teams])),
  };
}

/** The events file of a record, with the columns of SuiteC's export that Kith reads. */
export function toEventsFile({ people, events }: CourseRecord): string {
  const names = new Map(people.map(({ id, name }) => [id, name]));
  return toCsv([
    ['user_id', 'user_name', 'action', 'date', 'asset_id'],
    ...events.map(({ actorId, action, at, assetId }) => {
      const date = new Date(at).toISOString().replace('.000Z', '+00:00');
      return [actorId, names.get(actorId) ?? null, action, date, assetId];
    }),
  ]);
}

function sittings(
  ids: Id[],
  teams: number,
  { events: count, weekly = false, unevenness = 0.8 }: EventOptions,
  random: () => number,
): CourseEvent[] {
  const pickStudent = weightedPicker(
    ids.map(() => randomLogNormal.source(random)(0, unevenness)()),
    random,
  );
  const pickAction = weightedPicker(
    ACTIONS.map(([, share]) => share),
    random,
  );
  const lateness = randomNormal.source(random)(0, weekly ? 3 * HOUR : HOUR);
  const anyHour = (week: number): Time => TERM_START + week * WEEK + DAY / 4 + random() * 6.5 * DAY;
  const meetings = range(teams).flatMap(() => {
    if (!weekly) return range(WEEKS).map(anyHour);
    const first = anyHour(0);
    return range(WEEKS).map((week) => first + week * WEEK);
  });
  const longestSitting = Math.min(30, count / ids.length / WEEKS);

  const events: CourseEvent[] = [];
  while (events.length < count) {
    const [student, week] = [pickStudent(), Math.floor(random() * WEEKS)];
    const meeting = random() < SHARE_AT_TEAM_HOURS && meetings[(student % teams) * WEEKS + week];
    const start = meeting ? meeting + lateness() : anyHour(week);
    for (let left = random() * longestSitting; left >= 0 && events.length < count; left--) {
      const at = Math.round((start + random() * HOUR) / SECOND) * SECOND;
      const [action = ''] = ACTIONS[pickAction()] ?? [];
      events.push({ actorId: ids[student] ?? '', action, at, assetId: null });
    }
  }
  return events;
}

/** Responses go to recent assets, and most often to the newest. */
function nameAssets(events: CourseEvent[], random: () => number): void {
  let assets = 0;
  for (const event of events) {
    if (event.action === 'add_asset') event.assetId = `a${assets++}`;
    else if (RESPONSES.has(event.action) && assets > 0) {
      const age = Math.floor(random() ** 2 * Math.min(assets, RECENT_ASSETS));
      event.assetId = `a${assets - 1 - age}`;
    }
  }
}

function weightedPicker(weights: number[], random: () => number): () => number {
  const totals = cumsum(weights);
  return () => bisect(totals, random() * (totals.at(-1) ?? 0));
}
