import { UserError } from '../system/user-error.ts';

const TRY_AGAIN = 'Open Kith from Canvas again.';
const TELL_ADMIN = 'If it happens again, show this page to your Canvas admin.';

const EXPLANATIONS = {
  malformed: `Canvas's request was incomplete or not in the form that Kith expects. ${TRY_AGAIN}`,
  unregistered: 'This school is not registered with Kith. Please tell your Canvas admin.',
  used: `This launch has been used already, or was left waiting too long. ${TRY_AGAIN}`,
  expired: `This launch has expired. ${TRY_AGAIN} If that fails too, the clock of Kith's server may be wrong.`,
  browser: `Kith could not confirm that this launch began in this browser. Allow cookies for Kith, or use another browser. ${TRY_AGAIN}`,
  canvas: `Canvas turned the launch down. Check that you are logged in, then open Kith again.`,
  keys: "Kith could not fetch Canvas's public keys to check the launch. Try again in a minute.",
  signature: `The launch does not carry the signature of your school's Canvas. ${TRY_AGAIN} ${TELL_ADMIN}`,
  nonce: `The launch does not answer the login that began it. ${TRY_AGAIN}`,
  issuer: `The launch names another issuer than the one registered for your school. ${TELL_ADMIN}`,
  client: `The launch is for another developer key than the one registered for your school. ${TELL_ADMIN}`,
  deployment: `The launch comes from an install (deployment) that Kith does not accept. ${TELL_ADMIN}`,
  institution: `The launch comes from another Canvas than the one registered for this school. ${TELL_ADMIN}`,
  platform: "Kith works only in Canvas, since it reads discussions through Canvas's own API.",
  fields: `The custom fields of Kith's developer key are missing or have been changed. Your Canvas admin can restore them from Kith's configuration.`,
  identity: `The user id in this launch is not yours. The user_id custom field of this install has been changed: it must be $Canvas.user.id. Please tell your Canvas admin.`,
  unconnected:
    'Your instructor has yet to connect this course to Class Connections. There is nothing that you need to do.',
  unconfirmed:
    'The first time that you come, Kith asks Canvas to confirm who you are, and Canvas has not done so. Try again in a few minutes. If this lasts, ask your instructor to open Class Connections.',
  setup: "Kith's admin page is not set up for this account. Connected courses work without it.",
  permission:
    'Kith\'s admin page can export and erase student records, so it needs the root account\'s permission "Developer Keys - manage". Your role does not have it.',
  anonymous: 'Kith opens only for people who are logged in to Canvas and enrolled in the course.',
  place: "Kith opens from a course's navigation or pages, not from a group's.",
  account: "Kith's admin page opens from the root account's navigation, not from a sub-account's.",
  role: 'Kith is for the teachers, TAs and students of a course.',
} as const;

export type LaunchFault = keyof typeof EXPLANATIONS;

export interface SetupStep {
  text: string;
  toCopy: string;
}

/** A refused launch. `fault` is what logs and metrics record. */
export class LaunchError extends UserError {
  readonly fault: LaunchFault;
  /** What an admin is to do, in order. */
  readonly steps: SetupStep[];

  constructor(fault: LaunchFault, detail = '', steps: SetupStep[] = []) {
    super(`${EXPLANATIONS[fault]} ${detail}`.trim());
    this.fault = fault;
    this.steps = steps;
  }
}
