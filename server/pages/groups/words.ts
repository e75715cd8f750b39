import { sharedWorkingTime } from '../../analysis/embedding/working-times.ts';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';

interface WithWorkingTimes {
  workingTimes: WorkingTime[];
}

/** "3 of 4 work on weekday evenings". Null where no two share a time. */
export function whenTheyWork(members: WithWorkingTimes[]): string | null {
  const shared = sharedWorkingTime(members.map(({ workingTimes }) => workingTimes));
  if (!shared) return null;
  const all = members.length === 2 ? 'Both' : 'All';
  const who = shared.count === members.length ? all : `${shared.count} of ${members.length}`;
  return `${who} work ${shared.time}`;
}

/** The time that the two share, or else the partner's own. */
export function whenPartnerWorks(
  student: WithWorkingTimes,
  partner: WithWorkingTimes,
): string | null {
  const [own] = partner.workingTimes;
  return whenTheyWork([student, partner]) ?? (own ? `Works ${own}` : null);
}
