import { REFUSALS } from './errors.ts';
import type { Observer } from './observer.ts';
import type { RouteName } from './scopes.ts';

/** What has gone wrong so far in one sync, other than refusals. */
export class Faults implements Observer {
  readonly routes = new Set<RouteName>();
  hasLostField = false;

  readonly onOutcome: Observer['onOutcome'] = ({ call, failure }) => {
    if (failure !== null && !REFUSALS.includes(failure)) this.routes.add(call.route);
  };

  readonly onMisfit: Observer['onMisfit'] = ({ route, lost }) => {
    if (lost === 'row') this.routes.add(route);
    else this.hasLostField = true;
  };
}
