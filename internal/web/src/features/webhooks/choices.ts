import type { Webhook } from "@/api/types";

type Format = Webhook["format"];
type EventType = Webhook["events"][number];

/** Mattermost runs on any host, so its address cannot be told from a program's. */
export const formats: Record<Format, { name: string; hint: string; address?: RegExp }> = {
  json: { name: "JSON", hint: "Each event is posted here as signed JSON, for a program." },
  slack: {
    name: "Slack",
    hint: "In a Slack app, turn on Incoming Webhooks and add one to a channel.",
    address: /^https:\/\/hooks\.slack\.com\/services\//,
  },
  mattermost: { name: "Mattermost", hint: "In Mattermost, add one under Integrations, Incoming Webhooks." },
  discord: {
    name: "Discord",
    hint: "In the channel's settings, add one under Integrations, Webhooks.",
    address: /^https:\/\/(canary\.|ptb\.)?discord(app)?\.com\/api\/webhooks\//,
  },
  teams: {
    name: "Teams",
    hint: "In the channel's Workflows, add one that posts when a webhook request is received.",
    address: /^https:\/\/[^/]+\.(logic\.azure|api\.powerplatform)\.com[:/]/,
  },
};

export const formatOptions = (Object.keys(formats) as Format[]).map((value) => ({ value, name: formats[value].name }));

export const formatOf = (url: string) =>
  formatOptions.find(({ value }) => formats[value].address?.test(url.trim()))?.value;

export const eventNames: Record<EventType, string> = {
  "card.created": "Created",
  "card.moved": "Moved",
  "card.updated": "Changed",
  "card.commented": "Commented on",
  "card.archived": "Archived",
  "card.restored": "Restored",
  "card.deleted": "Deleted",
};

export const eventTypes = Object.keys(eventNames) as EventType[];
