import type { components, paths } from "./schema.gen";

type Schemas = components["schemas"];

export type Account = Schemas["Account"];
export type ActivityEvent = Schemas["ActivityEvent"];
export type Anchor = Pick<Schemas["Destination"], "before_id" | "after_id">;
export type Attachment = Schemas["Attachment"];
export type Board = Schemas["Board"];
export type BoardSummary = Schemas["BoardSummary"];
export type BoardTeam = Schemas["BoardTeam"];
export type BoardView = Schemas["BoardView"];
export type CalendarFeed = Schemas["CalendarFeed"];
export type Canvas = Schemas["Canvas"];
export type CanvasSummary = Schemas["CanvasSummary"];
export type Card = Schemas["Card"];
export type CardDetail = Schemas["CardDetail"];
export type CardPage = Schemas["CardPage"];
export type CardSet = Schemas["CardSet"];
export type CardTemplate = Schemas["CardTemplate"];
export type CardLink = Schemas["CardLink"];
export type Child = Schemas["Child"];
export type CardSetWithLanes = Schemas["CardSetWithLanes"];
export type Column = Schemas["Column"];
export type Comment = Schemas["Comment"];
export type CustomField = Schemas["CustomField"];
export type Delivery = Schemas["Delivery"];
export type FieldOption = Schemas["FieldOption"];
export type GrantedMember = Schemas["GrantedMember"];
export type HistoryEvent = Schemas["HistoryEvent"];
export type ImportChange = Schemas["ImportChange"];
export type ImportColumn = Schemas["ImportColumn"];
export type ImportedPerson = Schemas["ImportedPerson"];
export type ImportEvent = Schemas["ImportEvent"];
export type ImportField = Schemas["ImportField"];
export type ImportPreview = Schemas["ImportPreview"];
export type ImportProgress = Schemas["ImportProgress"];
export type ImportReport = Schemas["ImportReport"];
export type ImportUpdate = Schemas["ImportUpdate"];
export type InboxGroup = Schemas["InboxGroup"];
export type InboxItem = Schemas["InboxItem"];
export type InstanceSettings = Schemas["InstanceSettings"];
export type Invitee = Schemas["Invitee"];
export type AuditEntry = Schemas["AuditEntry"];
export type LoggedMail = Schemas["LoggedMail"];
export type Invitation = Schemas["Invitation"];
export type Label = Schemas["Label"];
export type ListedSession = Schemas["ListedSession"];
export type LocatedCard = Schemas["LocatedCard"];
export type Member = Schemas["Member"];
export type Note = Schemas["Note"];
export type NoteSummary = Schemas["NoteSummary"];
export type Person = Schemas["Person"];
export type Piece = Schemas["Piece"];
export type Problem = Schemas["Problem"];
export type PublicBoard = Schemas["PublicBoard"];
export type PublicCard = Schemas["PublicCard"];
export type PublicCardPage = Schemas["PublicCardPage"];
export type PublicColumn = Schemas["PublicColumn"];
export type PublicLink = Schemas["PublicLink"];
export type SavedView = Schemas["SavedView"];
export type Scene = Schemas["Scene"];
export type Session = Schemas["Session"];
export type Team = Schemas["Team"];
export type TeamMember = Schemas["TeamMember"];
export type Token = Schemas["Token"];
export type PullRequest = Schemas["PullRequest"];
export type Tracker = Schemas["Tracker"];
export type TrelloFetched = Schemas["TrelloFetched"];
export type User = Schemas["User"];
export type ViewSettings = Schemas["ViewSettings"];
export type Webhook = Schemas["Webhook"];

export type OpenBoard = Schemas["OpenBoard"];
export type Role = Member["role"];
export type DocumentKind = "note" | "canvas";
export type ColumnKind = Column["kind"];

/** The filters and the sort that a board is looked at through. With `lanes`, its cards are also counted by swimlane. */
export type ViewSpec = Omit<
  NonNullable<paths["/api/v1/boards/{id}/cards"]["get"]["parameters"]["query"]>,
  "ids" | "limit" | "cursor" | "descriptions" | "count_up_to"
>;
export type Filters = Omit<ViewSpec, "sort" | "lane" | "lanes">;
export type LaneKind = NonNullable<ViewSpec["lanes"]>;
/** The kinds of lane that are also filters by ids. */
export type TagKind = "assignee" | "label" | "parent";
export type Sort = NonNullable<ViewSpec["sort"]>;

/** The JSON body that an operation takes. */
export type Body<Path extends keyof paths, Method extends keyof paths[Path]> = paths[Path][Method] extends {
  requestBody?: { content: { "application/json": infer Json } };
}
  ? Json
  : never;
