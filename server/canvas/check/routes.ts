import { rollups } from 'd3-array';
import { ROUTES, scopeOf, scopesFor } from '../scopes.ts';
import type { RouteName, ScopeSwitches } from '../scopes.ts';
import type { CheckEvidence, SeenRequest } from './evidence.ts';
import type { CheckFinding } from './finding.ts';

const NO_SCOPE =
  'The token lacks this scope. Add it to the API key, and have the teacher reconnect';

function failuresIn(requests: SeenRequest[]): string[] {
  const failed = requests.filter(({ failure }) => failure);
  const cause = ({ failure, status }: SeenRequest): string =>
    `${String(failure)}, ${status === null ? 'no reply' : `HTTP ${status}`}`;
  return rollups(failed, ({ length }) => length, cause).map(
    ([what, count]) => `${count} of ${requests.length} requests failed: ${what}`,
  );
}

/** Each route that the school's switches call for, under the name of its scope. */
export function routeFindings(
  evidence: CheckEvidence,
  switches: ScopeSwitches,
  heldScopes: string[],
): CheckFinding[] {
  const needed = scopesFor(switches);
  return (Object.keys(ROUTES) as RouteName[]).flatMap((route): CheckFinding | [] => {
    const subject = scopeOf(ROUTES[route]);
    if (!needed.includes(subject)) return [];
    const requests = evidence.to(route);
    const lacksScope =
      requests.length === 0
        ? !heldScopes.includes(subject)
        : requests.some(({ failure }) => failure === 'scope');
    if (lacksScope) return { subject, verdict: 'fails', detail: NO_SCOPE };
    if (requests.length === 0) return { subject, verdict: 'not exercised', detail: '' };
    const failures = failuresIn(requests);
    return failures.length > 0
      ? { subject, verdict: 'fails', detail: failures.join('; ') }
      : { subject, verdict: 'holds', detail: `${requests.length} answered` };
  });
}

/** Each field that did not have the type that Kith expects. */
export function fieldFindings({ misfits, requests }: CheckEvidence): CheckFinding[] {
  const findings = rollups(
    misfits,
    (all) => all,
    (misfit) => JSON.stringify(misfit),
  ).flatMap(([, all]) =>
    all.slice(0, 1).map(({ route, field, expected, found, lost }): CheckFinding => ({
      subject: `${field || 'A whole row'} in ${ROUTES[route].path}`,
      verdict: 'fails',
      detail: `expected ${expected}, found ${found} in ${all.length}. Kith goes without the ${lost}`,
    })),
  );
  if (findings.length > 0) return findings;
  const verdict = requests.some(({ failure }) => !failure) ? 'holds' : 'not exercised';
  return [{ subject: 'Every field that Kith uses has the expected type', verdict, detail: '' }];
}
