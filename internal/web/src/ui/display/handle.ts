/** What stands beside a name in a list of people. It marks guests, since they are from outside. */
export const handleOf = ({ handle, is_guest }: { handle: string; is_guest?: boolean }) =>
  `${is_guest ? "Guest · " : ""}@${handle}`;
