import { markScopesLacking } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import { scopesToRenew } from './connect.ts';

/** A token keeps the scopes that it was given, so a switch turned on later needs a new consent. */
export async function noteScopes(school: School, stored: StoredCourse): Promise<void> {
  const lacks = (await scopesToRenew(school, stored)).length > 0;
  if (lacks !== (stored.connection?.lacksScopes ?? false)) await markScopesLacking(stored, lacks);
}
