import type { Impact } from '../../analysis/suggestions/cards/impact.ts';
import type { Chart } from '../charts/plot.ts';

export interface ImpactLocals {
  impact: Impact;
  chart: Chart | false;
  weekUnderWay: boolean;
  classSize: number;
}
