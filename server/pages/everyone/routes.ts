import { stringify } from 'node:querystring';
import { Router } from 'express';
import { summaryOf } from '../../actions/published/load.ts';
import { counted } from '../../course/counted.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import { paged } from '../format/paging.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import { exchangeSparkline } from '../participation/activity.ts';
import { auditStaff, mayMessage, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { COLUMNS, findStudents, readRosterQuery } from './roster.ts';
import { rosterCsv } from './spreadsheet.ts';

const PAGE_SIZE = 50;

async function showEveryone(staff: Staff): Promise<PageReply> {
  const { scope, summaries } = staff;
  const query = readRosterQuery(staff.query);
  const state = await loadFollowUpState(staff);
  const found = findStudents(staff, state, query);
  const { shown, paging } = paged(found, staff.query, PAGE_SIZE);
  const rows = shown.map((student) => {
    const followUp = state.latestFollowUps.get(student.id);
    const { participation, points } = summaryOf(summaries, student.id);
    return {
      ...participation,
      person: personView(student),
      flags: state.flagsOf(student.id),
      badges: followUp ? followUpView(staff, followUp).badges : [],
      sparkline: exchangeSparkline(scope, student.id),
      points,
    };
  });
  return staffPage(staff, 'everyone/index', {
    title: 'Everyone',
    hasStudents: scope.students.length > 0,
    receipt: receiptFor(staff, state),
    query,
    queryWith: (changes) => stringify({ ...query, ...changes }),
    shows: [
      { value: 'all', label: 'All', count: scope.students.length },
      { value: 'flagged', label: 'Flagged', count: state.flaggedIds.length },
      { value: 'followed-up', label: 'Followed up', count: state.latestFollowUps.size },
    ],
    columns: COLUMNS,
    rows,
    found: counted(found.length, 'student'),
    paging,
    mayMessage: mayMessage(staff),
  });
}

async function exportEveryone(staff: Staff): Promise<PageReply> {
  const state = await loadFollowUpState(staff);
  const students = findStudents(staff, state, readRosterQuery(staff.query));
  const detail = `roster of ${counted(students.length, 'student')}`;
  await auditStaff(staff, { action: 'export', detail });
  return download('class-connections.csv', await rosterCsv(staff, state, students));
}

export const everyoneRoutes = Router()
  .get('/everyone', allow('staff'), serve(withClass(showEveryone)))
  .get('/everyone.csv', allow('staff'), serve(withClass(exportEveryone)));
