// The settings of partners and groups. `docs/methods/suggestions.md` explains the method.

/** A student is well connected from this quantile of the class's numbers of ties. */
export const WELL_CONNECTED_QUANTILE = 0.8;
export const FEWEST_TIES_WELL_CONNECTED = 3;
export const ISOLATED_ABOVE_RISK = 0.5;
/** Each place in a group is filled from this many students, which keeps the work linear. */
export const STUDENTS_TRIED_PER_PLACE = 50;
