import { readdirSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { beforeAll, expect, test } from '@jest/globals';
import { group } from 'd3-array';
import fc from 'fast-check';
import { raiseFlags } from '../../server/analysis/flags/flags.ts';
import { refit } from '../../server/analysis/flags/risk.ts';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import type { CanvasReading } from '../../server/canvas/reading.ts';
import { ROUTES } from '../../server/canvas/scopes.ts';
import type { CourseFacts } from '../../server/course/record.ts';
import { DAY } from '../../server/course/time.ts';
import type { Behaviour } from '../../server/demo/simulator/school.ts';
import { SimRefusal } from '../../server/demo/simulator/rest/refusal.ts';
import { deleteEntry } from '../../server/demo/world/discussions.ts';
import { randomChanges } from './changes.ts';
import { NOW, useSimulator } from './school.ts';
import type { School } from './school.ts';
import { courseFrom, disagreements } from './truth.ts';

const open = useSimulator();
/** More find more, and take a quarter of a second each. */
const RUNS = Number(process.env.BEND_RUNS ?? 20);
const EARLIER = NOW - 16 * DAY;

type Path = (string | number)[];
interface Place {
  route: string;
  /** The route and the field's name, such as `/courses/:id term.end_at`. */
  field: string;
  reply: string;
  path: Path;
}

function* pathsIn(json: unknown, path: Path = []): Generator<Path> {
  if (typeof json !== 'object' || json === null) return;
  for (const [key, value] of Object.entries(json)) {
    const inner = [...path, Array.isArray(json) ? Number(key) : key];
    if (!Array.isArray(json) && value !== null) yield inner;
    yield* pathsIn(value, inner);
  }
}

const SOURCE = readdirSync('server/canvas')
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(`server/canvas/${name}`, 'utf8'))
  .join();
const USED = new Set(SOURCE.match(/\w+/g));
const isUsed = (path: Path) => path.every((key) => typeof key === 'number' || USED.has(key));

const named = (names: string) => new RegExp(`[ .](${names.trim().split(/\s+/).join('|')})$`);

// Canvas itself says "none" or "as usual" in these ways. The reply is then sound and says something
// else, which no client could notice.
const MAY_BE_LEFT_OUT = named(`
  start_at end_at due_at todo_date overrides.unlock_at overrides.lock_at overrides.id unassign_item
  context_module_id replies message author author.id fake_student participants participants.id
  anonymous_state items.published completion_requirement completed edited_by edited_by.id
  editing_roles excused group group.id submission_comments author_id submission_types
  anonymous_peer_reviews group_category_id name`);
const MAY_BE_NULL = named(`
  unlock_at lock_at assignment_id require_initial_post discussion_type require_sequential_progress
  submitted_at cached_due_date user_id rating_sum limit_privileges_to_course_section`);

let school: School;
let previous: CanvasReading;
let clean: CourseFacts;
let places: Place[][];

const flagsIn = (facts: CourseFacts, at = school.world.clock.now()) =>
  [...raiseFlags(courseFrom(facts, at), refit(SHIPPED_WEIGHTS.risk, [])).students].flatMap(
    ([id, { flags }]) => flags.map(({ kind }) => `${id} ${kind}`),
  );

async function readWith(alter: Behaviour['alter'], last: CanvasReading | null = previous) {
  school.simulator.behaviour.alter = alter;
  const client = school.clientFor(school.cast.teacher, { attempts: 1 });
  return (await school.sync('full', { previous: last }, client)).facts;
}

// Kith last read the course over two weeks ago, so much turns on each reply.
beforeAll(async () => {
  school = open({ everyFeature: true, weeks: 6, groupSize: 7, plantedShare: 0.3 });
  // The odd topics give nearly everyone a recent exchange, which would leave nobody to flag.
  for (const topic of school.course.topics.values()) {
    for (const { id, createdAt } of [...topic.entries.values()].slice(topic.postFirst ? 1 : 0))
      if (createdAt >= NOW - 2 * DAY) deleteEntry(topic, id);
  }
  const { facts, memory } = await school.sync('full');
  const { posts, events } = courseFrom(facts, EARLIER);
  previous = { facts: { ...facts, posts, events }, memory: { ...memory, rosterAt: EARLIER } };
  randomChanges(school.course, 1).ofSettings(15);

  const found: Place[] = [];
  clean = await readWith((body, route) => {
    const reply = JSON.stringify(body);
    for (const path of pathsIn(JSON.parse(reply))) {
      const name = path
        .filter((key) => typeof key === 'string')
        .join('.')
        .replaceAll('replies.', '');
      if (isUsed(path)) found.push({ route, field: `${route} ${name}`, reply, path });
    }
    return body;
  });
  found.sort((a, b) => (a.field + a.reply < b.field + b.reply ? -1 : 1));
  places = [...group(found, ({ field }) => field).values()];
});

function changed(json: string, paths: Path[], change: (value: unknown) => unknown) {
  const body = JSON.parse(json);
  for (const path of paths.toReversed()) {
    const holder = path.slice(0, -1).reduce((inner, key) => inner[key], body);
    holder[path.at(-1)!] = change(holder[path.at(-1)!]);
  }
  return body;
}

const CHANGES = {
  drop: () => undefined,
  null: () => null,
  retype: (value: unknown) => (typeof value === 'object' ? 'text' : { value }),
};

/** Nothing is made of a draft or an anonymous topic, so a fault in its audience needs no mention. */
const inUse = (facts: CourseFacts) => ({
  ...facts,
  topics: facts.topics.filter(
    ({ id, anonymous }) => !anonymous && school.course.topics.get(id)!.published,
  ),
});

/** What is wrong with a reading made in spite of a fault. */
function faultsIn(facts: CourseFacts) {
  const allowed = new Set([...flagsIn(clean), ...flagsIn(previous.facts, EARLIER)]);
  const isNamed = facts.gaps.some(
    (gap) => !clean.gaps.some((known) => isDeepStrictEqual(gap, known)),
  );
  const isShownMore = ({ kith, canvas }) =>
    kith !== 'none' && (canvas === 'none' || kith !== 'read');
  const kept = new Set(facts.posts.map(({ id }) => id));
  return [
    ...(isNamed || isDeepStrictEqual(inUse(facts), inUse(clean)) ? [] : ['no gap is named']),
    ...flagsIn(facts).filter((flag) => !allowed.has(flag)),
    ...disagreements(facts, school.course)
      .filter(isShownMore)
      .map(({ title }) => `shows ${title}`),
    ...previous.facts.posts.filter(({ id }) => !kept.has(id)).map(({ id }) => `loses post ${id}`),
  ];
}

const isEssential = (route: string) =>
  [ROUTES.course, ROUTES.enrollments, ROUTES.courseTopics].some(
    ({ path }) => path === `/api/v1${route}`,
  );

test('the course is one where missing data would matter', () => {
  expect(flagsIn(clean).length).toBeGreaterThan(1);
  expect(faultsIn(clean)).toEqual([]);
  expect(faultsIn(previous.facts)).toEqual(
    expect.arrayContaining([expect.stringMatching(/^shows/), 'no gap is named']),
  );
});

test('replies that cannot be read raise no flag, and the standing flags stay', async () => {
  const answered = clean.posts.filter((post) => post.parentId !== null && post.createdAt > EARLIER);
  const unflagged = (id) => id && !flagsIn(clean).some((flag) => flag.startsWith(id));
  const victimId = answered.map(({ authorId }) => authorId).find(unflagged);
  const lostIds = new Set(
    clean.posts
      .filter((post) => post.authorId === victimId && post.createdAt > EARLIER)
      .map(({ id }) => id),
  );
  const facts = await readWith((body, route) =>
    route.endsWith('/view')
      ? JSON.parse(JSON.stringify(body), (_key, value) =>
          lostIds.has(value?.id) && value.message ? { ...value, message: 7 } : value,
        )
      : body,
  );
  expect(faultsIn(facts)).toEqual([]);
  expect(flagsIn(facts).length).toBeGreaterThan(0);
  expect(
    flagsIn({ ...facts, gaps: clean.gaps }).filter((flag) => flag.startsWith(victimId!)),
  ).not.toEqual([]);
});

test('a field that Kith does not use may hold anything', async () => {
  const facts = await readWith((body) => {
    const json = JSON.stringify(body);
    return changed(
      json,
      [...pathsIn(JSON.parse(json))].filter((path) => !isUsed(path)),
      CHANGES.retype,
    );
  });
  expect(facts).toEqual(clean);
});

test('with one field of one reply dropped, null or of another type, the sync bends', async () => {
  const cases = fc.record({
    field: fc.nat(places.length - 1),
    place: fc.nat(1e6),
    how: fc.constantFrom('drop', 'null', 'retype'),
  });
  const property = fc.asyncProperty(
    fc.noShrink(fc.noBias(cases)),
    async ({ field, place, how }) => {
      const { route, reply, path, field: name } = places[field]![place % places[field]!.length]!;
      const isSound = MAY_BE_LEFT_OUT.test(name) || (how === 'null' && MAY_BE_NULL.test(name));
      fc.pre(how === 'retype' || !isSound);
      const facts = await readWith((body, at) =>
        at === route && JSON.stringify(body) === reply
          ? changed(reply, [path], CHANGES[how])
          : body,
      ).catch((error) => {
        // The course is one row, and so the only source that a single field can take away.
        expect([name, error.kind]).toEqual([
          expect.stringMatching(/^\/courses\/:id /),
          expect.stringMatching(/unexpected|sections/),
        ]);
        return clean;
      });
      expect([how, name, faultsIn(facts)]).toEqual([how, name, []]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: RUNS });
});

test('with any one route failing for good, the sync bends unless it is essential', async () => {
  const routes = [...new Set(places.map(([place]) => place!.route))];
  expect(routes.length).toBeGreaterThan(15);
  for (const route of routes) {
    const reading = readWith((body, at) => {
      if (at === route) throw new SimRefusal(500, 'An error occurred.');
      return body;
    });
    if (isEssential(route)) await expect(reading).rejects.toMatchObject({ kind: 'unavailable' });
    else expect([route, faultsIn(await reading)]).toEqual([route, []]);
  }
});

test.each(['/view', '/assignments', '/groups', '/modules'])(
  'a first sync without %s bends too',
  async (ending) => {
    const facts = await readWith(
      (body, route) => (route.endsWith(ending) ? 'nonsense' : body),
      null,
    );
    expect(facts.gaps.some(({ isFault }) => isFault)).toBe(true);
    expect(faultsIn(facts).filter((fault) => !fault.startsWith('loses post'))).toEqual([]);
  },
);
