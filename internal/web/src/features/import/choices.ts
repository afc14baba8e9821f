import { localTimeZone } from "@/api/time-zones";
import type { ColumnKind, ImportField } from "@/api/types";
import { idOrAddress, type Matches } from "./matches";

export type DateOrder = keyof typeof dateOrderNames;

/** What the person has settled. The server guesses the rest. */
export interface Choices {
  name?: string;
  time_zone?: string;
  encoding?: string;
  source_board?: string;
  date_order?: DateOrder;
  fields?: Record<string, ImportField["role"]>;
  kinds?: Record<string, ColumnKind>;
  people?: Matches;
}

export function toQuery({ fields, kinds, people, ...plain }: Choices) {
  const matches =
    people && Object.fromEntries(Object.entries(people).map(([name, match]) => [name, idOrAddress(match)]));
  return { ...plain, fields: JSON.stringify(fields), kinds: JSON.stringify(kinds), people: JSON.stringify(matches) };
}

type Role = ImportField["role"];

const keepingRows: Role[] = ["title", "key", "description"];
const shapingPeople: Role[] = [...keepingRows, "assignee", "account", "creator", "comment"];
const shapingColumns: Role[] = [
  ...keepingRows,
  "status",
  "kind",
  "outcome",
  "stage",
  "started",
  "finished",
  "created_in",
  "started_in",
  "parent",
  "level",
];

/** Kinds and people go by names, so they are dropped if the field's old or new role can change those. */
export function withRole(choices: Choices, { header, role: guessed }: ImportField, role: Role): Choices {
  const touches = (roles: Role[]) => roles.includes(guessed) || roles.includes(role);
  return {
    ...choices,
    fields: { ...choices.fields, [header]: role },
    kinds: touches(shapingColumns) ? undefined : choices.kinds,
    people: touches(shapingPeople) ? undefined : choices.people,
  };
}

/** A board with its files. The server tells by the bytes, and allows a larger upload if it is told beforehand. */
export const isArchive = (file: File) => /\.zip$/i.test(file.name);

/** Only Laneway's own file knows its board's time zone. A zip starts with the name of its first entry. */
export async function firstChoices(file: File): Promise<Choices> {
  const start = await file.slice(0, 100).text();
  return /"format"\s*:\s*"laneway"|^PK.*board\.json/s.test(start) ? {} : { time_zone: localTimeZone };
}

export const formatNames = {
  laneway: "Laneway export",
  trello: "Trello export",
  wekan: "Wekan export",
  deck: "Nextcloud Deck export",
  vikunja: "Vikunja export",
  planka: "Planka board",
  jira: "Jira export",
  linear: "Linear export",
  asana: "Asana export",
  clickup: "ClickUp export",
  monday: "Monday export",
  notion: "Notion export",
  planner: "Planner export",
  github: "GitHub Projects export",
  azure: "Azure DevOps export",
  pivotal: "Pivotal Tracker export",
  plane: "Plane export",
  todoist: "Todoist export",
  ticktick: "TickTick backup",
  kanboard: "Kanboard export",
  stages: "Stage dates",
  spreadsheet: "Spreadsheet",
};

export const dateOrderNames = { dmy: "Day, month, year", mdy: "Month, day, year", ymd: "Year, month, day" };

export const encodingNames = {
  "utf-8": "UTF-8",
  "windows-1252": "Western (Windows-1252)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1254": "Turkish (Windows-1254)",
  macintosh: "Western (Mac)",
  shift_jis: "Japanese (Shift JIS)",
  gb18030: "Simplified Chinese (GB 18030)",
  big5: "Traditional Chinese (Big5)",
  "euc-kr": "Korean (EUC-KR)",
  "utf-16le": "UTF-16",
};

export const fieldRoleNames: Record<ImportField["role"], string> = {
  title: "Title",
  status: "Column",
  description: "Description",
  field: "Custom field",
  text: "Part of the description",
  ignore: "Leave out",
  key: "Old key",
  labels: "Labels",
  assignee: "Assignee",
  account: "Assignee’s address",
  start: "Start date",
  due: "Due date",
  priority: "Priority",
  estimate: "Estimate",
  blocked: "Blocked",
  blocked_by: "Blocked by",
  blocks: "Blocks",
  related: "Related to",
  duplicate_of: "Duplicate of",
  duplicated_by: "Duplicated by",
  comment: "Comment",
  task: "Checklist",
  task_done: "Whether that item is done",
  link: "Link",
  parent: "Parent",
  id: "Id that parents go by",
  level: "Depth in an outline",
  rank: "Order in the column",
  board: "Board’s name",
  kind: "Column’s kind",
  outcome: "Finished or dropped",
  creator: "Created by",
  created: "Date created",
  created_in: "Column created in",
  started: "Date started",
  started_in: "Column started in",
  finished: "Date finished",
  updated: "Date last moved",
  archived: "Date archived",
  zone: "Time zone of its dates",
  stage: "Date of entry to this column",
  gaps: "Stages with history missing before",
  undated: "Finish date unknown",
};
