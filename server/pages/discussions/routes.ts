import { Router } from 'express';
import { z } from 'zod';
import { loadTalliedPosts } from '../../actions/published/discussions.ts';
import { loadClass } from '../../actions/published/load.ts';
import { counted } from '../../course/counted.ts';
import type { Discussion } from '../../course/discussions.ts';
import { isExcluded } from '../../course/threads.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { datesFor } from '../format/dates.ts';
import { paged } from '../format/paging.ts';
import { staffPage } from '../frame/frame.ts';
import { scopeOf } from '../scope/scope.ts';
import { auditStaff, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import type { CourseContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { download, page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse, serve } from '../shell/serve.ts';
import type { PromptsLocals, PromptTable } from './locals.ts';
import { proposalFor } from './proposal.ts';
import { saveOwn, saveRule, showOwn, showRule } from './requirements.ts';
import {
  courseNow,
  currentDiscussionsFor,
  discussionFor,
  discussionsIn,
  loadGrid,
  SUBSETS,
} from './grid.ts';
import type { ScopedReader, Subset } from './grid.ts';
import { studentRow, studentsCsv } from './students.ts';
import { summarise } from './summary.ts';
import { headingOf, loadTerm, mostMissedFirst, promptRow, termRow } from './term.ts';
import { discussionPath, ruleInWords } from './words.ts';

const STUDENTS_A_PAGE = 60;
const PROMPTS_A_PAGE = 25;
const COLUMNS_A_PAGE = 18;
/** A figure about fewer students than this could be read as one about a person. */
const FEWEST_FOR_DESIGNERS = 5;

/** The newest first. */
async function loadPromptTable(reader: ScopedReader, query: unknown): Promise<PromptTable> {
  const { shown, paging } = paged((await loadTerm(reader)).toReversed(), query, PROMPTS_A_PAGE);
  const current = currentDiscussionsFor(reader);
  const prompts = shown.map((grid) => ({
    ...promptRow(grid),
    isCurrent: current.includes(grid.discussion),
  }));
  return { prompts, paging };
}

function termHeading(staff: Staff): Pick<PromptsLocals, 'rule' | 'proposal'> {
  const { requirementRule } = staff.stored.settings;
  return {
    rule: requirementRule && ruleInWords(requirementRule),
    proposal: proposalFor(staff, discussionsIn(staff.scope)),
  };
}

async function showPrompts(staff: Staff): Promise<PageReply> {
  const table = await loadPromptTable(staff, staff.query);
  return staffPage(staff, 'discussions/index', {
    title: 'Discussions',
    ...termHeading(staff),
    ...table,
  });
}

async function showToDesigner({ stored, session, query, now }: CourseContext): Promise<PageReply> {
  const published = stored.connection && (await loadClass(stored));
  const timeZone = published?.course.calendar.timeZone ?? 'UTC';
  const dates = datesFor(session.timeZone ?? timeZone, timeZone, now);
  const table = published
    ? await loadPromptTable({ scope: scopeOf(published, null), stored, now }, query)
    : { prompts: [], paging: { number: 1, pages: 1 } };
  return page('discussions/designer', {
    title: 'Discussions',
    ...table,
    asOf: published && stored.generation && dates.moment(stored.generation.syncedAt),
    day: (at) => dates.day(at),
    fewest: FEWEST_FOR_DESIGNERS,
  });
}

const termQuery = z.object({ order: z.enum(['missed', 'name']).catch('missed'), run: text });

async function showTerm(staff: Staff): Promise<PageReply> {
  const { scope, query } = staff;
  const { order, run } = parse(termQuery, query);
  const term = await loadTerm(staff);
  const counting = term.filter(({ discussion }) => !isExcluded(courseNow(staff), discussion.id));
  const latest = paged(counting.reverse(), { page: run }, COLUMNS_A_PAGE);
  const columns = latest.shown.reverse();
  const students = order === 'name' ? scope.students : mostMissedFirst(term, scope);
  const { shown, paging } = paged(students, query, STUDENTS_A_PAGE);
  return staffPage(staff, 'discussions/term', {
    title: 'Discussions',
    ...termHeading(staff),
    columns: columns.map(({ discussion }) => ({ title: discussion.title, ...linkFor(discussion) })),
    rows: shown.map((student) => termRow(term, columns, student)),
    order,
    run: latest.paging,
    paging,
  });
}

function linkFor({ id, title }: Discussion): { heading: string; path: string } {
  return { heading: headingOf(title), path: discussionPath(id) };
}

const subsetQuery = z.object({ show: z.enum(SUBSETS).catch('all') });

const SUBSET_LABELS: Record<Subset, string> = {
  all: 'All',
  expected: 'Counted',
  posted: 'Posted',
  'first-post': 'No first post',
  replies: 'Owe replies',
  short: 'Not done',
  done: 'Done',
  late: 'Late',
  exempt: 'Not counted',
};

async function showDiscussion(staff: Staff): Promise<PageReply> {
  const { params, query, scope, source } = staff;
  const { show } = parse(subsetQuery, query);
  const discussion = discussionFor(staff, params.discussion);
  const [grid, posts, followUps] = await Promise.all([
    loadGrid(staff, discussion),
    loadTalliedPosts(source, discussion.id),
    loadFollowUpState(staff, []),
  ]);
  const { requirement, students } = grid;
  const { shown, paging } = paged(students[show], query, STUDENTS_A_PAGE);
  const offered: Subset[] = requirement
    ? ['all', 'first-post', 'replies', 'done', 'late', 'exempt']
    : ['all', 'first-post', 'posted', 'exempt'];
  const all = discussionsIn(scope.unfiltered());
  const [earlier, later] = [-1, 1].map((step) => all[all.indexOf(discussion) + step]);
  return staffPage(staff, 'discussions/discussion', {
    title: discussion.title,
    receipt: receiptFor(staff, followUps),
    summary: await summarise(staff, grid),
    proposal: proposalFor(staff, [discussion]),
    source: requirement?.source ?? null,
    url: discussion.root.url,
    neighbours: {
      earlier: earlier ? linkFor(earlier) : null,
      later: later ? linkFor(later) : null,
    },
    show,
    choices: [...new Set([...offered, show])]
      .map((name) => ({ show: name, label: SUBSET_LABELS[name], count: students[name].length }))
      .filter((choice) => choice.count > 0 || choice.show === show),
    rows: shown.map((one) => studentRow(staff, grid, one, posts.get(one.student.id))),
    paging,
  });
}

async function exportDiscussion(staff: Staff): Promise<PageReply> {
  const discussion = discussionFor(staff, staff.params.discussion);
  const grid = await loadGrid(staff, discussion);
  const students = grid.students[parse(subsetQuery, staff.query).show];
  const detail = `discussion ${discussion.id}, ${counted(students.length, 'student')}`;
  await auditStaff(staff, { action: 'export', detail });
  const posts = await loadTalliedPosts(staff.source, discussion.id);
  const csv = await studentsCsv(staff, grid, students, posts);
  return download(`discussion-${discussion.id}.csv`, csv);
}

export const designerPage = inCourse(showToDesigner);

const wholeCourse = allow('staff', { wholeCourse: true });
const unfiltered = { filtered: false };

export const discussionsRoutes = Router()
  .get('/discussions', allow('staff'), serve(withClass(showPrompts)))
  .get('/discussions/students', allow('staff'), serve(withClass(showTerm)))
  .get('/discussions/requirements', wholeCourse, serve(withClass(showRule, unfiltered)))
  .post('/discussions/requirements', wholeCourse, serve(withClass(saveRule, unfiltered)))
  .get('/discussions/:discussion', allow('staff'), serve(withClass(showDiscussion)))
  .get('/discussions/:discussion/students.csv', allow('staff'), serve(withClass(exportDiscussion)))
  .get('/discussions/:discussion/requirement', wholeCourse, serve(withClass(showOwn, unfiltered)))
  .post('/discussions/:discussion/requirement', wholeCourse, serve(withClass(saveOwn, unfiltered)))
  .get('/designer', allow('designer'), serve(designerPage));
