export type CheckVerdict = 'holds' | 'fails' | 'not exercised';

/** One line of a course's check. It is made of fixed words, field names and counts alone. */
export interface CheckFinding {
  subject: string;
  verdict: CheckVerdict;
  detail: string;
}

export interface CheckSection {
  title: string;
  findings: CheckFinding[];
}

/** Holds if every case does. `what` follows "3 of 4", and `ifNot` says what a failure costs. */
export function findingFrom(
  subject: string,
  cases: boolean[],
  what: string,
  ifNot: string,
): CheckFinding {
  if (cases.length === 0) return { subject, verdict: 'not exercised', detail: '' };
  const count = `${cases.filter(Boolean).length} of ${cases.length} ${what}`;
  return cases.every(Boolean)
    ? { subject, verdict: 'holds', detail: count }
    : { subject, verdict: 'fails', detail: `${count}. ${ifNot}` };
}
