// The settings of the course's calendar. `docs/methods/flags.md` explains the method.
import { DAY, HOUR, WEEK } from './time.ts';

// The term
/** A stated start this long before the class got going belongs to some other term. */
export const LONGEST_SILENT_START = 6 * WEEK;
/** Unless the stated dates make a term no longer than this, and hold that moment. */
export const USUAL_TERM = 26 * WEEK;
export const LONGEST_TERM = 60 * WEEK;
/** The class has got going once this share of its active students have shown up. */
export const STARTED_SHARE = 0.1;
/** Earlier activity that is followed by a silence this long is no part of the term. */
export const SILENCE_BEFORE_TERM = 3 * WEEK;
/** A stated date is wrong when this share of the class is active this far outside it. */
export const ACTIVE_OUTSIDE_TERM = { share: 1 / 3, by: 3 * WEEK };

// When the week turns over
/** Another hour replaces Monday's midnight if it splits under this share of as many conversations. */
export const MOST_SPLIT_SHARE = 0.4;
export const FEWEST_SPLIT_BY_MONDAY = 5;
/** A post that answers nobody still spans this long, so that a week turns over at a quiet hour. */
export const SHORTEST_CONVERSATION = 6 * HOUR;
/** A term that starts within this time of a turn has no week before that turn. */
export const SHORTEST_FIRST_WEEK = DAY;

// Which weeks count
/** A week can be judged once this share of its usual writing is done, and this little time is left. */
export const NEARLY_OVER = { share: 0.95, timeLeft: 3 * DAY };
/** Before this share of a week's usual writing is due, a lull cannot be told from a slow start. */
export const EARLIEST_LULL_SHARE = 0.25;
/** With under this share of the writers that it should have had, a week is a lull. */
export const LULL_WRITER_SHARE = 0.5;
/** A lull of more weeks than this is no longer a break: the class has stopped. */
export const LONGEST_LULL = 2;
/** A week is a break if breaks take this much of it. */
export const SHORTEST_BREAK = 3 * DAY;
/** Writers are expected to dwindle by the class's own retention, but no faster than this. */
export const LEAST_RETENTION = 0.75;
/** A class is regular if this share of one week's writers come back for the next. */
export const REGULAR_RETENTION = 0.7;

// Requirements
/** Nobody is held to a deadline that comes sooner than this after they join. */
export const SHORTEST_NOTICE = 2 * DAY;
/** The week's discussion is due this far `ahead`, else this far `behind`, else has `opened` this lately. */
export const CURRENT_DISCUSSION = {
  ahead: 10 * DAY,
  behind: WEEK,
  opened: 2 * WEEK,
  /** Others that are due this close to it are the week's too. */
  together: 3 * DAY,
};
