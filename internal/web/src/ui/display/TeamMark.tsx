import { Users } from "lucide-react";

/** Stands for a team where a person has an Avatar. It is decoration. */
export const TeamMark = () => (
  <span className="team-mark" aria-hidden>
    <Users />
  </span>
);
