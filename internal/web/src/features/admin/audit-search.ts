/** The kinds of change that the audit log's page can be narrowed to, with the API's subjects for each. */
export const auditKinds = {
  accounts: { name: "Accounts and sign-in", subjects: ["account", "second_factor", "identity", "reset_link"] },
  boards: { name: "Access to boards", subjects: ["board", "member", "team_grant", "open_board", "analyst"] },
  teams: { name: "Teams", subjects: ["team", "team_member", "team_grant"] },
  invitations: { name: "Invitations", subjects: ["invitation"] },
  tokens: { name: "API tokens", subjects: ["token"] },
  links: { name: "Public links", subjects: ["public_link"] },
  instance: { name: "Settings and backups", subjects: ["settings", "backup"] },
} as const;

export type AuditKind = keyof typeof auditKinds;

/** What the page's URL holds. */
export interface AuditSearch {
  q?: string;
  kind?: AuditKind;
  /** The last day to show, in the reader's time zone. */
  day?: string;
}

const isKind = (value: unknown): value is AuditKind => Object.hasOwn(auditKinds, String(value));
const isDay = (value: unknown): value is string =>
  /^[2-8]\d{3}-\d\d-\d\d$/.test(String(value)) && Date.parse(String(value)) > 0;

export const parseAuditSearch = ({ q, kind, day }: Record<string, unknown>): AuditSearch => ({
  q: q ? String(q).slice(0, 254) : undefined,
  kind: isKind(kind) ? kind : undefined,
  day: isDay(day) ? day : undefined,
});
