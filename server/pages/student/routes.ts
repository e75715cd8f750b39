import { page } from '../shell/reply.ts';
import type { Route } from '../shell/reply.ts';
import { staffPage } from '../scope/staff.ts';
import { downloadActivity } from './activity.ts';
import { acknowledge, dismiss, noteOpened, setOptOut, undismiss } from './choices.ts';
import { cancelEdit, deleteNote, keepDraft, saveNote } from './notes.ts';
import { previewPage } from './preview.ts';
import { studentPost } from './student.ts';
import { ownPage } from './view.ts';

const post = (path: string, handle: Parameters<typeof studentPost>[0]): Route => ({
  method: 'post',
  path,
  audience: 'student',
  handle: studentPost(handle),
});

export const studentRoutes: Route[] = [
  {
    method: 'get',
    path: '/student',
    audience: 'student',
    handle: async (context) =>
      page('student/index', { title: 'Conversations for you', ...(await ownPage(context)) }),
  },
  { method: 'get', path: '/student/activity', audience: 'student', handle: downloadActivity },
  post('/student/opened', noteOpened),
  post('/student/dismiss', dismiss),
  post('/student/undismiss', undismiss),
  post('/student/informed', acknowledge),
  post('/student/opt-out', setOptOut),
  post('/student/notes', saveNote),
  post('/student/notes/delete', deleteNote),
  post('/student/notes/cancel', cancelEdit),
  { ...post('/student/draft', keepDraft), outlivesSession: true },
  {
    method: 'get',
    path: '/students/:id/preview',
    audience: 'staff',
    handle: staffPage(previewPage, { filtered: false }),
  },
];
