import { range } from 'd3-array';
import type { Position, RunningLayout } from '../../analysis/class-map/layout.ts';
import { forEachInTurns } from '../../system/turns.ts';

/** Runs a layout to its end without holding up other requests. */
export async function settleInTurns(layout: RunningLayout): Promise<Position[]> {
  await forEachInTurns(range(layout.steps), layout.step);
  return layout.positions();
}
