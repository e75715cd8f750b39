import { z } from 'zod';
import type { Id } from '../../course/record.ts';
import type { CanvasErrorKind } from '../errors.ts';
import type { Misfit, Observer, Outcome } from '../observer.ts';
import type { RouteName } from '../scopes.ts';

/** Leaves out whatever is of another type. The client's own schemas report that. */
function maybe<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

const anyId = maybe(z.union([z.string(), z.number().transform(String)]));
const word = maybe(z.string().nullable());
const count = maybe(z.number());
const length = maybe(z.array(z.unknown()).transform((items) => items.length));

/** The few fields that the checks compare, from any route. No name or text is among them. */
const keptFields = z.object({
  id: anyId,
  user_id: anyId,
  assignment_id: anyId,
  root_topic_id: anyId,
  type: word,
  enrollment_state: word,
  updated_at: word,
  last_activity_at: word,
  graded_at: word,
  excused: maybe(z.boolean()),
  term: maybe(z.object({}).nullable()),
  group: maybe(z.object({ id: anyId })),
  submission_comments: maybe(z.array(z.object({ author_id: anyId }))),
  discussion_subentry_count: count,
  group_topic_children: length,
  members_count: count,
  users: length,
  items_count: count,
  items: length,
});

export type SeenRow = z.infer<typeof keptFields>;

export interface SeenRequest {
  route: RouteName;
  ids: Id[];
  query: NonNullable<Outcome['call']['query']>;
  failure: CanvasErrorKind | null;
  status: number | null;
  /** What Canvas says is left in the token's bucket. */
  allowance: number | null;
  rows: SeenRow[];
  /** Whether each row's id came as a string. */
  stringIds: boolean[];
  /** For a topic's tree. */
  liveEntryIds: Id[];
}

const entry = z.object({
  id: anyId,
  deleted: maybe(z.boolean()),
  replies: maybe(z.array(z.unknown())),
});
const tree = z.object({ view: z.array(z.unknown()), new_entries: maybe(z.array(z.unknown())) });

function liveEntryIdsIn(json: unknown): Id[] {
  const { view = [], new_entries: added = [] } = tree.safeParse(json).data ?? {};
  const queue = [...view, ...added];
  const ids = new Set<Id>();
  for (const node of queue) {
    const { id, deleted, replies = [] } = entry.safeParse(node).data ?? {};
    if (id && !deleted) ids.add(id);
    for (const reply of replies) queue.push(reply);
  }
  return [...ids];
}

function requestOf({
  call: { route, ids = [], query = {} },
  failure,
  reply,
}: Outcome): SeenRequest {
  const json: unknown = reply && !failure ? JSON.parse(reply.body.toString()) : [];
  const rows = [json].flat();
  const allowance = Number(reply?.headers['x-rate-limit-remaining']);
  return {
    route,
    ids,
    query,
    failure,
    status: reply?.status ?? null,
    allowance: Number.isNaN(allowance) ? null : allowance,
    rows: rows.flatMap((row) => keptFields.safeParse(row).data ?? []),
    stringIds: rows
      .map((row) => typeof (row as { id?: unknown } | null)?.id)
      .flatMap((type) => (type === 'undefined' ? [] : type === 'string')),
    liveEntryIds: liveEntryIdsIn(json),
  };
}

/** What one reading of a course met. It holds ids, and so never leaves the process. */
export class CheckEvidence implements Observer {
  readonly requests: SeenRequest[] = [];
  readonly misfits: Misfit[] = [];

  readonly onOutcome = (outcome: Outcome): void => void this.requests.push(requestOf(outcome));
  readonly onMisfit = (misfit: Misfit): void => void this.misfits.push(misfit);

  to(...routes: RouteName[]): SeenRequest[] {
    return this.requests.filter(({ route }) => routes.includes(route));
  }

  /** A row that came twice counts once. */
  rowsOf(...routes: RouteName[]): SeenRow[] {
    const rows = this.to(...routes).flatMap((request) => request.rows);
    return [...new Map(rows.map((row) => [row.id ?? row, row])).values()];
  }
}
