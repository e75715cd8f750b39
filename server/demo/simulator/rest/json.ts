import ejs from 'ejs';
import type { Request } from 'express';
import type { Id } from '../../../course/record.ts';
import type { Time } from '../../../course/time.ts';
import { enrolmentsOf } from '../../world/roster.ts';
import type { World } from '../../world/types.ts';
import { localId, userOf } from '../../world/world.ts';
import type { SimSchool } from '../school.ts';

const ID_VALUE = /"((?:(?!global_|anonymous_)\w+_)?id)":"(\d+)"/g;
const ID_LIST = /"(?:(?:\w+_)?ids|unread_entries|forced_entries)":\[[^\]]*\]/g;
const ALWAYS_NUMERIC_LIST = /"topic_children":\[[^\]]*\]/g;

const unquoteNumbers = (list: string): string => list.replace(/"(\d+)"/g, '$1');

/** Ids go out as bare numbers, however long, unless the caller asks for strings. */
export function toCanvasJson(body: unknown, req: Request): string {
  const json = JSON.stringify(body).replace(ALWAYS_NUMERIC_LIST, unquoteNumbers);
  if (req.headers.accept?.includes('application/json+canvas-string-ids')) return json;
  return json.replace(ID_VALUE, '"$1":$2').replace(ID_LIST, unquoteNumbers);
}

export function iso(at: Time | null | undefined): string | null {
  return at === null || at === undefined ? null : new Date(at).toISOString().replace('.000', '');
}

/** Plain text as the rich editor would have saved it. */
export function toHtml(world: World, text: string, mentionIds: Id[] = []): string {
  let html = ejs.escapeXML(text);
  for (const id of mentionIds) {
    const mention = ejs.escapeXML(`@${userOf(world, id).name}`);
    const span = `<span class="mceNonEditable mention" data-mention="${id}">${mention}</span>`;
    html = html.replace(`${mention} `, () => `${span} `);
  }
  return html
    .split('\n\n')
    .map((paragraph) => `<p>${paragraph.replaceAll('\n', '<br>')}</p>`)
    .join('');
}

export function sortableName(name: string): string {
  return name.replace(/^(.+) (\S+)$/, '$2, $1');
}

export function userJson(world: World, id: Id): object {
  const { name, mergedIntoId } = userOf(world, id);
  const merged = mergedIntoId !== null && { merged_into_user_id: mergedIntoId };
  return { id, name, sortable_name: sortableName(name), short_name: name, ...merged };
}

export function displayUser({ world, url }: SimSchool, id: Id): object {
  const isTestStudent = world.courses.some((course) =>
    enrolmentsOf(course, id).some(({ role }) => role === 'test-student'),
  );
  return {
    ...(isTestStudent && { fake_student: true }),
    id,
    anonymous_id: localId(id).toString(36),
    display_name: userOf(world, id).name,
    avatar_image_url: `${url}/images/messages/avatar-50.png`,
    html_url: `${url}/about/${id}`,
    pronouns: null,
  };
}
