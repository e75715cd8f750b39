import { greatest, range } from 'd3-array';
import { setGlobals } from './kernel.ts';
import { logJoint, PRIORS } from './model.ts';
import type { Sequence, Sizes } from './model.ts';
import { Sampler } from './sampler.ts';
import {
  COOLING_SWEEPS,
  FINAL_SWEEPS,
  STATE_STARTS,
  STATE_SWEEPS,
  WARM_UP_BETA,
  WARM_UP_SWEEPS,
} from './thresholds.ts';

/**
 * Runs the chain from a good start. From a random one, a week's topics bend to its first state,
 * which it then never leaves. So topics are first found by plain LDA over the weeks, and states are
 * fitted to those topics several times over.
 */
export function train(sequences: Sequence[], sizes: Sizes, random: () => number): Sampler {
  const sampler = new Sampler(sequences, sizes, random);
  for (let left = WARM_UP_SWEEPS - 1; left >= 0; left--) {
    const looseness = Math.min(1, left / COOLING_SWEEPS);
    setGlobals(sampler.kernel, { beta: PRIORS.beta * (WARM_UP_BETA / PRIORS.beta) ** looseness });
    sampler.kernel.sweepWords(true);
  }
  const starts = range(STATE_STARTS).map(() => {
    sampler.assignStates(sampler.states.map(() => random() * sizes.states));
    for (let sweep = 0; sweep < STATE_SWEEPS; sweep++) sampler.kernel.sweepStates();
    return { states: sampler.states.slice(), fit: logJoint(sampler.stateCounts()) };
  });
  sampler.assignStates(greatest(starts, ({ fit }) => fit)!.states);
  for (let sweep = 0; sweep < FINAL_SWEEPS; sweep++) sampler.sweep();
  return sampler;
}
