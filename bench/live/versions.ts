// Nobody can bring the next hour forward over HTTP. For that, and to see when the work is done,
// each version's own store is called from here, where it adds nothing to what is measured.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Courses } from '../../server/store/courses.ts';
import { closeDatabase, openDatabase } from '../../server/store/database.ts';
import { hasWork, requestWork } from '../../server/store/work.ts';
import { BASELINE, buildBaseline } from '../support/baseline.ts';

export interface Version {
  name: string;
  /** The folder that holds its `dist`. */
  root: string;
  Courses: typeof Courses;
  openDatabase: typeof openDatabase;
  closeDatabase: typeof closeDatabase;
  requestWork: typeof requestWork;
  hasWork: typeof hasWork;
}

export const PRESENT: Version = {
  name: 'now',
  root: process.cwd(),
  ...{ Courses, openDatabase, closeDatabase, requestWork, hasWork },
};

export async function baselineVersion(): Promise<Version> {
  const root = buildBaseline();
  const load = async (file: string): Promise<Version> =>
    (await import(pathToFileURL(join(root, 'dist/store', file)).href)) as Version;
  const store = {
    ...(await load('courses.js')),
    ...(await load('database.js')),
    ...(await load('work.js')),
  };
  return {
    ...store,
    name: BASELINE,
    root,
    async hasWork(key) {
      const busy = [{ 'work.leaseUntil': { $ne: null } }, { 'work.dueAt': { $lte: Date.now() } }];
      return (await store.Courses.exists({ key, $or: busy })) !== null;
    },
  };
}
