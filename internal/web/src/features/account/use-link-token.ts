import { useLocation } from "@tanstack/react-router";
import { useState } from "react";

/**
 * The token in the link that opened this page. It is in the fragment, which no server logs. The address changes
 * a moment before the next page is drawn, and for that moment the last token holds.
 */
export function useLinkToken(name: string): string {
  const current = new URLSearchParams(useLocation().hash).get(name);
  const [token, setToken] = useState(current ?? "");
  if (current && current !== token) setToken(current);
  return token;
}
