/** A failure that its reader can mend. The message names the cause and is shown as it is. */
export class UserError extends Error {
  override name = 'UserError';
}
