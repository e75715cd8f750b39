import { Router } from 'express';
import { SECOND } from '../../course/time.ts';
import { withClass } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { inCourse, serve } from '../shell/serve.ts';
import { downloadActivity } from './activity.ts';
import { acknowledge, dismiss, noteOpened, setOptOut, undismiss } from './choices.ts';
import { cancelEdit, deleteNote, keepDraft, restoreNote, saveNote } from './edit-notes.ts';
import { tellLatest } from './latest.ts';
import { previewPage } from './preview.ts';
import { studentPost } from './student.ts';
import { ownPage } from './view.ts';

const student = allow('student');

const studentPage = inCourse(ownPage);

/** Long enough that most pages are drawn once. After it, the page asks again for what it held back. */
const LAUNCH_PATIENCE = 2 * SECOND;

export const firstStudentPage = inCourse((context) =>
  ownPage(context, { patience: LAUNCH_PATIENCE }),
);

export const studentRoutes = Router()
  .get('/student', student, serve(studentPage))
  .get('/student/discussions/:reference', student, serve(studentPage))
  .get('/student/latest', allow('student', { background: true }), serve(inCourse(tellLatest)))
  .get('/student/activity', student, serve(inCourse(downloadActivity)))
  .post('/student/opened', student, serve(studentPost(noteOpened)))
  .post('/student/dismiss', student, serve(studentPost(dismiss)))
  .post('/student/undismiss', student, serve(studentPost(undismiss)))
  .post('/student/informed', student, serve(studentPost(acknowledge)))
  .post('/student/opt-out', student, serve(studentPost(setOptOut)))
  .post('/student/notes', student, serve(studentPost(saveNote)))
  .post('/student/notes/delete', student, serve(studentPost(deleteNote)))
  .post('/student/notes/restore', student, serve(studentPost(restoreNote)))
  .post('/student/notes/cancel', student, serve(studentPost(cancelEdit)))
  .post(
    '/student/draft',
    allow('student', { outlivesSession: true }),
    serve(studentPost(keepDraft)),
  )
  .get('/students/:id/preview', allow('staff'), serve(withClass(previewPage, { filtered: false })));
