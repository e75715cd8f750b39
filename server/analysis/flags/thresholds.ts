// The settings of flags and risk. `docs/methods/flags.md` explains the method.
import { DAY, WEEK } from '../../course/time.ts';

/** Risk, a flag's outcome and a follow-up all look this many days of class ahead. */
export const HORIZON_DAYS = 14;
/** Someone who wrote or visited within this many days of class is likely to read a message. */
export const REACHABLE_DAYS = 14;

// When anyone can be flagged
export const FEWEST_CYCLES = 2;
/** For this long, too few cycles mean a young course rather than one without discussions. */
export const OPENING_TIME = 3 * WEEK;
/** This many writers a week make an active forum, however long its roster. */
export const ACTIVE_FORUM_WRITERS = 12;

// What a student owes
/** Someone who joins later into a cycle than this owes nothing in it. */
export const LATEST_JOIN = 2 * DAY;
/** A prompt that draws this share of a week's writers is part of that week's work. */
export const PROMPT_WRITER_SHARE = 0.25;
/** An undated prompt that is in use for more cycles than this is a standing forum. */
export const LONGEST_PROMPT_CYCLES = 2;
/** A group that has had no discussion for this many cycles is no longer judged. */
export const LONGEST_IDLE_GROUP_CYCLES = 4;

// Flags
/** A run that is likelier than this, by the class's own rates, raises no flag. */
export const HIGHEST_CHANCE = {
  twoMissed: 0.03,
  unanswered: 0.025,
  // A student has only one run from their first post, but a new run every week.
  neverAnswered: 0.1,
  notAnswering: 0.003,
  // Where posting is voluntary, few post often enough for a run to be less likely.
  voluntary: 0.25,
};
/** A risk stands out above this value, if it is also in this highest share of the recent writers'. */
export const STANDS_OUT = { risk: 0.4, share: 1 / 3, inSmallClass: { share: 1 / 2, students: 10 } };
/** A class often skips if more than this share of its writers miss a week. */
export const RARE_MISS = 0.04;
/** A record is steady with no more misses than this in the cycles before. */
export const STEADY = { cycles: 4, mostMissed: 1 };
/** Where posting is voluntary, fewer posts mean a passer-by, and a longer silence that they have left. */
export const VOLUNTARY = { fewestPosts: 3, mostMissed: 4 };
/** After this long without a visit, one missed cycle is enough. */
export const LONG_ABSENCE = 2 * WEEK;
export const RECENT_VISIT = 10 * DAY;
/** A post needs this long to find an answer. */
export const TIME_TO_BE_ANSWERED = DAY;
/** Over this many cycles, not answering stands out wherever most of the class does answer. */
export const LONG_NOT_ANSWERING = { cycles: 4, usualShare: 0.4 };
/** One tie stands out only where a student with as many exchanges usually has more partners. */
export const ONE_TIE = { cycles: 3, fewestExchanges: 4, usualPartners: 3 };

// Risk features, in days of class
export const HALF_LIFE = { short: 3, long: 21 };
export const MOST_SILENT_DAYS = 60;
export const MOST_WEEKS_OVERDUE = 3;
/** Someone who has yet to post starts as an average writer, and becomes their own case over these days. */
export const DAYS_TO_START = 8;
export const DAYS_TO_ANSWER = 5;
/** Posts that are closer than this were written in one sitting. */
export const SITTING_DAYS = 0.5;
/** The class's lapse is pooled over these weeks, and the first guess at it counts as this many students. */
export const LAPSE = { weeks: 12, guessWeight: 4, withDuePrompts: 0.08, least: 0.04 };
/** A usual week is the mean of these. The padding keeps a ratio from swinging with one writer. */
export const PACE = { weeks: 6, padding: 2 };
/** The share of their weight that a student's habits lose in a wholly steady class, or one that only answers staff. */
export const HABIT_DISCOUNT = { steady: 0.7, toStaff: 0.6 };
/** In log odds: one student in four. */
export const COMMON_LAPSE = -1.1;

// Learning risk
/** The course's own latest weeks that the model learns from. */
export const WEEKS_LEARNED = 12;
export const WEEKS_TESTED = 12;
/** How firmly a coefficient is held to its shipped value. */
export const PRIOR_PRECISION = 40;
/** Holds a coefficient where it is. */
export const FIXED_PRECISION = 1e6;
/** Anyone may leave or return without warning, so no risk is nearer than this to 0 or 1. */
export const LEAST_RISK = 0.01;
/** The long silent are many and easily judged. At full weight they would decide the fit. */
export const DORMANT = { days: 28, weight: 0.1 };
/** Several samples a week steady the fit in a small class. A larger one needs only one. */
export const SMALL_CLASS = { students: 500, samplesAWeek: 4 };
/** Every training course counts as this many cases, so that the largest does not decide the weights. */
export const CASES_PER_COURSE = 600;
