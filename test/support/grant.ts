import { askConsent } from '../../server/actions/connection/connect.ts';
import { resumeSession } from '../../server/store/sessions.ts';
import type { Config } from '../../server/system/config.ts';
import type { Campus } from './stack.ts';
import { pageOf, postForm, tabOf } from './tab.ts';

/** A staff member authorizes Kith for their own messages, which starts no sync. */
export async function grantOnly(config: Config, { school, sim, launch }: Campus, userId: string) {
  const session = (await resumeSession((await launch(userId)).token!))!;
  const url = await askConsent(config, school, { session, syncs: false, path: '/connect' });
  const granted = await postForm({ url, fields: {} }, { Cookie: sim.cookieFor(userId) });
  return tabOf(config.url, await pageOf(await fetch(granted.headers.get('location')!)));
}
