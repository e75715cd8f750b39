import mongoose from 'mongoose';
import { batched } from './batched.ts';
import { fingerprint, randomToken } from './secrets.ts';

interface StoredTicket {
  _id: string;
  kind: string;
  value: unknown;
  expiresAt: Date;
}

const Tickets = mongoose.model(
  'Ticket',
  new mongoose.Schema<StoredTicket>(
    { _id: String, kind: String, value: Object, expiresAt: Date },
    { versionKey: false },
  ).index({ expiresAt: 1 }, { expireAfterSeconds: 0 }),
);

const insertTickets = batched((_kind, rows: StoredTicket[]) =>
  Tickets.insertMany(rows, { lean: true }),
);

export interface TicketBook<Value> {
  /** `token` reuses one that has been redeemed. */
  issue(value: Value, token?: string): Promise<string>;
  peek(token: string): Promise<Value | null>;
  /** Of any number of callers, in any process, exactly one gets the value. */
  redeem(token: string): Promise<Value | null>;
}

/** Random tokens that stand for a value, work once and expire: logins, consents and invitations. */
export function ticketBook<Value extends object>(
  kind: string,
  lifetime: number,
): TicketBook<Value> {
  const live = (token: string): object => ({
    _id: fingerprint(token),
    kind,
    expiresAt: { $gt: new Date() },
  });
  const valueOf = (ticket: StoredTicket | null): Value | null => ticket && (ticket.value as Value);
  return {
    async issue(value, token = randomToken()) {
      const expiresAt = new Date(Date.now() + lifetime);
      await insertTickets(kind, [{ _id: fingerprint(token), kind, value, expiresAt }]);
      return token;
    },
    peek: (token) => Tickets.findOne(live(token)).lean().then(valueOf),
    redeem: (token) => Tickets.findOneAndDelete(live(token)).lean().then(valueOf),
  };
}
