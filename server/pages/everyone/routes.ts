import { stringify } from 'node:querystring';
import { Router } from 'express';
import { summaryOf } from '../../actions/published/load.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import { counted } from '../format/labels.ts';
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
  const standing = await loadFollowUpState(staff);
  const found = findStudents(staff, standing, query);
  const { shown, paging } = paged(found, staff.query, PAGE_SIZE);
  const rows = shown.map((student) => {
    const followUp = standing.latestFollowUps.get(student.id);
    const { participation, points } = summaryOf(summaries, student.id);
    return {
      ...participation,
      person: personView(student),
      flags: standing.flagsOf(student.id),
      badges: followUp ? followUpView(staff, followUp).badges : [],
      sparkline: exchangeSparkline(scope, student.id),
      points,
    };
  });
  return staffPage(staff, 'everyone/index', {
    title: 'Everyone',
    hasStudents: scope.students.length > 0,
    receipt: receiptFor(staff, standing),
    query,
    queryWith: (changes) => stringify({ ...query, ...changes }),
    shows: [
      { value: 'all', label: 'All', count: scope.students.length },
      { value: 'flagged', label: 'Flagged', count: standing.flaggedIds.length },
      { value: 'followed-up', label: 'Followed up', count: standing.latestFollowUps.size },
    ],
    columns: COLUMNS,
    rows,
    found: counted(found.length, 'student'),
    paging,
    mayMessage: mayMessage(staff),
  });
}

async function exportEveryone(staff: Staff): Promise<PageReply> {
  const standing = await loadFollowUpState(staff);
  const students = findStudents(staff, standing, readRosterQuery(staff.query));
  const detail = `roster of ${counted(students.length, 'student')}`;
  await auditStaff(staff, { action: 'export', detail });
  return download('class-connections.csv', await rosterCsv(staff, standing, students));
}

export const everyoneRoutes = Router()
  .get('/everyone', allow('staff'), serve(withClass(showEveryone)))
  .get('/everyone.csv', allow('staff'), serve(withClass(exportEveryone)));
