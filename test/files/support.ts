import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { courseAt } from '../../server/course/course.ts';
import { readRecord } from '../../server/files/read-record.ts';

export const POSTS_HEADER = 'post_id,thread_id,parent_id,author_id,role,created_at,title,text';

/** Gives functions that save files in a folder that is removed after the tests. */
export function useFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'kith-files-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  let count = 0;
  const save = (content: string | Uint8Array, name = `file-${count++}.csv`) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const courseFrom = async (...contents: string[]) => {
    const { record, lastAt } = await readRecord(contents.map((content) => save(content)));
    return courseAt(record, lastAt);
  };
  return { save, courseFrom };
}
