import { probeApiKey } from '../../canvas/api-key.ts';
import type { KeyState } from '../../canvas/api-key.ts';
import { checkReading, findingOf } from '../../canvas/check/check-course.ts';
import type { CheckSection, CheckVerdict } from '../../canvas/check/finding.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findGrant } from '../../store/grants.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { apiKeyOf, canvasFor, oauthRedirectUri } from '../connection/canvas-access.ts';
import { choicesOf } from '../sync/choices.ts';

const KEY_FAULTS: Record<NonNullable<KeyState['fault']>, string> = {
  id: 'Canvas knows no such key',
  redirect: "It lacks Kith's redirect URI",
  scopes: 'It lacks scopes',
  off: 'It is OFF',
  unknown: 'Canvas refused to show its consent page',
};

/**
 * Reads a connected course with its own token, and reports what holds. It stores nothing but a
 * renewed token. The report has no name, id or text, so a school can pass it on.
 */
export async function checkCourse(
  config: Config,
  school: School,
  stored: StoredCourse,
): Promise<CheckSection[]> {
  const { connection, canvasId: courseId, contextId } = stored;
  const { id: schoolId, switches } = school;
  const grant = connection && (await findGrant({ schoolId, userId: connection.userId }));
  if (!grant) {
    throw new UserError('Kith holds no token for this course. A teacher must connect it first.');
  }
  const keyFinding = await findingOf("It is ON, with Kith's redirect URI and scopes", async () => {
    const asked = { redirectUri: oauthRedirectUri(config), scopes: scopesFor(switches) };
    const { fault } = await probeApiKey(await apiKeyOf(config, school), asked);
    return { holds: fault === null, detail: fault ? KEY_FAULTS[fault] : '' };
  });
  const client = await canvasFor(config, schoolId, grant.userId);
  const options = { courseId, contextId, choices: choicesOf(school, stored), switches, grant };
  return [{ title: 'API key', findings: [keyFinding] }, ...(await checkReading(client, options))];
}

export function countVerdicts(report: CheckSection[], verdict: CheckVerdict): number {
  return report.flatMap(({ findings }) => findings).filter((each) => each.verdict === verdict)
    .length;
}

export function verdictSummary(report: CheckSection[]): string {
  const count = (verdict: CheckVerdict): number => countVerdicts(report, verdict);
  return `Failing: ${count('fails')}. Holding: ${count('holds')}. Not exercised by this course: ${count('not exercised')}.`;
}

export function checkReportText(report: CheckSection[]): string {
  const sections = report.map(({ title, findings }) => {
    const lines = findings.map(({ subject, verdict, detail }) => {
      const label = verdict === 'fails' ? 'FAILS' : verdict;
      return `  ${label.padEnd(13)}  ${subject}${detail && `: ${detail}`}`;
    });
    return [title, ...lines].join('\n');
  });
  return [...sections, verdictSummary(report)].join('\n\n');
}
