import type { Invitation } from "@/api/types";
import { formatDay } from "@/ui/display/format";

export const linkNote = ({ expires_at }: Pick<Invitation, "expires_at">) =>
  `It works once, until ${formatDay(expires_at)}, and is not shown again.`;

/** "To Roadmap, as editor · Guest". */
export function describeOffer({ board_name, role, team_name, maintainer, guest }: Invitation): string {
  const parts = [
    board_name && `To ${board_name}, as ${role}`,
    team_name && `Team ${team_name}${maintainer ? ", as maintainer" : ""}`,
    guest && "Guest",
  ];
  return parts.filter(Boolean).join(" · ") || "For an account";
}

export function describeMail({ mail, mail_error }: Invitation): string {
  if (mail === "pending") return mail_error ? "Not sent yet, trying again" : "Sending";
  return mail === "sent" ? "Mailed" : mail === "failed" ? "Not delivered" : "Link";
}
