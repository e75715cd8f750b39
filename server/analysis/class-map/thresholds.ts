// The settings of the class map's layout.
export const TIES_PER_STUDENT = 3;
/** The room that each student keeps clear, in the layout's units. */
export const CLEARANCE = 12;
/** Students times steps, which keeps the largest classes to a few seconds. */
export const STEP_BUDGET = 250_000;
export const MOST_STEPS = 200;
export const FEWEST_STEPS = 30;
/** A cluster can grow to `slack` times the mean size. One that is still too large is parted again. */
export const CLUSTERS = { most: 12, usualSize: 50, slack: 1.4, rounds: 8 };
