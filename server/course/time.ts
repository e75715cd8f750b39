/** Milliseconds since the epoch. */
export type Time = number;

/** From `from` up to, but not including, `to`. */
export interface Span {
  from: Time;
  to: Time;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;
