// The settings of the class map's layout.
export const TIES_PER_STUDENT = 3;
/** The room that each student keeps clear, in the layout's units. */
export const CLEARANCE = 12;
/** Students times steps, which keeps the largest classes to a few seconds. */
export const STEP_BUDGET = 250_000;
export const MOST_STEPS = 200;
export const FEWEST_STEPS = 30;
