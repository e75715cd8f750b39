import { z } from 'zod';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { unlessUnread } from './errors.ts';
import { flag, id, optionalId, orElse, text, timeOrNull } from './fields.ts';
import type { CourseSource } from './source.ts';
import type { CanvasTopic } from './topic-list.ts';

export const itemRow = z
  .object({
    id,
    type: z.string(),
    content_id: optionalId,
    published: orElse(z.boolean(), true),
    completion_requirement: orElse(z.object({ completed: flag }), null),
  })
  .refine((item) => item.type !== 'Discussion' || item.content_id !== null, {
    path: ['content_id'],
  });

export const moduleRow = z.object({
  id,
  published: orElse(z.boolean(), true),
  unlock_at: timeOrNull,
  require_sequential_progress: z.boolean().nullable(),
  prerequisite_module_ids: z.array(id),
  /** Only in a student's view. */
  state: text,
  /** Null for a long module, and when the key drops include parameters. */
  items: orElse(z.array(itemRow), null),
});

type Item = z.infer<typeof itemRow>;
type ModuleRow = z.infer<typeof moduleRow>;

/** A topic's place in one module. */
export interface ModulePlacement {
  moduleId: Id;
  itemId: Id;
  published: boolean;
  unlockAt: Time | null;
  /** What a student must finish first: other modules, or this one's earlier items too. */
  gate: 'modules' | 'items' | null;
}

/** Gives each topic's placements. Null when the modules cannot be read. */
export async function readPlacements(
  source: CourseSource,
): Promise<((topic: CanvasTopic) => ModulePlacement[]) | null> {
  const modules = await unlessUnread(readModules(source, {}, () => true));
  if (!modules) return null;
  const byContent = new Map<string, ModulePlacement[]>();
  for (const module of modules) {
    let gate: ModulePlacement['gate'] =
      module.prerequisite_module_ids.length > 0 ? 'modules' : null;
    for (const item of module.items ?? []) {
      const key = `${item.type} ${item.content_id ?? ''}`;
      const published = module.published && item.published;
      const placement = {
        moduleId: module.id,
        itemId: item.id,
        published,
        unlockAt: module.unlock_at,
        gate,
      };
      byContent.set(key, [...(byContent.get(key) ?? []), placement]);
      if (module.require_sequential_progress && item.completion_requirement) gate = 'items';
    }
  }
  return (topic) => [
    ...(byContent.get(`Discussion ${topic.id}`) ?? []),
    ...(topic.assignment_id === null
      ? []
      : (byContent.get(`Assignment ${topic.assignment_id}`) ?? [])),
  ];
}

/**
 * The items among `gated` that a student has reached, which Canvas tells one student at a time.
 * Null when it will not tell.
 */
export async function readReachedItemIds(
  source: CourseSource,
  studentId: Id,
  gated: ModulePlacement[],
): Promise<Set<Id> | null> {
  const stepwiseIds = new Set(
    gated.flatMap(({ gate, moduleId }) => (gate === 'items' ? moduleId : [])),
  );
  const needsItems =
    stepwiseIds.size > 0 ? (module: ModuleRow) => stepwiseIds.has(module.id) : null;
  const modules = await unlessUnread(readModules(source, { student_id: studentId }, needsItems));
  if (!modules || modules.some(({ state }) => state === '')) return null;
  const unlocked = new Map(
    modules.flatMap((each) => (each.state === 'locked' ? [] : [[each.id, each]])),
  );
  const reached = gated.filter(({ moduleId, itemId, gate }) => {
    const module = unlocked.get(moduleId);
    return module && (gate === 'modules' || hasReached(module.items ?? [], itemId));
  });
  return new Set(reached.map(({ itemId }) => itemId));
}

function hasReached(items: Item[], itemId: Id): boolean {
  const stop = items.find(
    (item) => item.id === itemId || item.completion_requirement?.completed === false,
  );
  return stop?.id === itemId;
}

async function readModules(
  { client, courseId }: CourseSource,
  viewer: { student_id?: Id },
  needsItems: ((module: ModuleRow) => boolean) | null,
): Promise<ModuleRow[]> {
  const query = { ...viewer, include: needsItems ? ['items'] : [] };
  const modules = await client.list({ route: 'modules', ids: [courseId], query }, moduleRow);
  return Promise.all(
    modules.map(async (module) => {
      if (module.items || !needsItems?.(module)) return module;
      const ids = [courseId, module.id];
      return {
        ...module,
        items: await client.list({ route: 'moduleItems', ids, query: viewer }, itemRow),
      };
    }),
  );
}
