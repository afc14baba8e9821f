import type { CardSet } from "@/api/types";

// OpenAPI cannot describe a socket, so the envelopes are written out here. The cards in them are generated types.

export interface ChangedFrame extends Partial<Pick<CardSet, "cards" | "counts">> {
  type: "changed";
  board_id: number;
  from: number;
  rev: number;
  card_ids: number[];
  note_ids?: number[];
  canvas_ids?: number[];
}

export interface DigestFrame {
  type: "digest";
  board_ids: number[];
  /** Absent when any card of those boards may have changed. */
  card_ids?: number[];
  audit_log?: boolean;
}

export type ServerFrame =
  | ChangedFrame
  | DigestFrame
  | { type: "ready" }
  | { type: "subscribed"; board_id: number; rev: number; epoch?: string }
  | { type: "unsubscribed"; board_id: number; reason?: "revoked" }
  | { type: "reload"; board_id: number; rev: number; epoch?: string }
  | { type: "heartbeat"; rev?: number }
  | { type: "presence"; board_id: number; user_ids: number[] }
  | { type: "lease"; board_id: number; canvas_id: number }
  | { type: "user_changed"; only?: "cards" | "inbox" | "teams" }
  | { type: "rate_limited"; retry_after_ms: number }
  | { type: "error"; code: string; board_id?: number };

export type ClientFrame =
  | { type: "auth"; token: string; digests: true }
  | { type: "visit"; token: string }
  | { type: "subscribe"; board_id: number; deltas: true }
  | { type: "unsubscribe"; board_id: number };

export const closeUnauthorized = 4401;
