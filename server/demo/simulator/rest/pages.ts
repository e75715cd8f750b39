import { isStaff } from '../../world/access.ts';
import type { Page } from '../../world/types.ts';
import { required } from '../../world/world.ts';
import { contextOf, demand, inBothContexts, pathValue } from './call.ts';
import type { ApiCall } from './call.ts';
import { displayUser, iso } from './json.ts';
import { numberedPage } from './paging.ts';
import { found } from './refusal.ts';

export const pageEndpoints = inBothContexts({
  '/pages': (call) => numberedPage(call, pagesOf(call)).map((page) => pageJson(call, page)),

  '/pages/:url_or_id/revisions'(call) {
    demand(call, contextOf(call).course, 'manage_wiki_update');
    const name = pathValue(call, 'url_or_id');
    const { revisions } = found(
      pagesOf(call).find((page) => [slugOf(page), page.id, `page_id:${page.id}`].includes(name)),
    );
    const rows = revisions.map(({ editorId, at }, index) => ({
      revision_id: String(index + 1),
      updated_at: iso(at),
      latest: index === revisions.length - 1,
      edited_by: editorId === null ? undefined : displayUser(call.school, editorId),
    }));
    return numberedPage(call, rows.reverse());
  },
});

function pagesOf(call: ApiCall): Page[] {
  const { course, group } = contextOf(call);
  return course.pages.filter(
    (page) => page.group === group && (page.published || isStaff(course, call.userId)),
  );
}

function slugOf({ title }: Page): string {
  return title.toLowerCase().replace(/\W+/g, '-');
}

function pageJson(call: ApiCall, page: Page): object {
  const { at, editorId } = required(page.revisions.at(-1), 'revision');
  const context = call.req.path.replace(/\/pages$/, '');
  return {
    page_id: page.id,
    url: slugOf(page),
    title: page.title,
    created_at: iso(page.revisions[0]?.at),
    updated_at: iso(at),
    editing_roles: page.group ? 'members' : 'teachers,students',
    last_edited_by: editorId === null ? undefined : displayUser(call.school, editorId),
    published: page.published,
    front_page: false,
    html_url: `${call.school.url}${context}/pages/${slugOf(page)}`,
    locked_for_user: false,
  };
}
