import { createRootRoute, createRoute, createRouter, lazyRouteComponent } from "@tanstack/react-router";
import { parseAuditSearch } from "@/features/admin/audit-search";
import { parseFlowSearch, parseReplaySearch } from "@/features/flow/search";
import { parseSearchParams } from "@/features/palette/search-params";
import { notFetched } from "@/ui/layout/on-demand";
import { ErrorState } from "@/ui/layout/states";
import { BoardCardsPage } from "./BoardCardsPage";
import { BoardRoute } from "./BoardRoute";
import { idOf, parseAllCardsSearch, parseBoardSearch } from "./board-search";
import { NotFound } from "./NotFound";
import { Root } from "./Root";
import { SignedIn } from "./SignedIn";

/**
 * Replaces the browser's failed-import error, on which the router would reload the page. Offline, the app would not
 * come back.
 */
const stayHere = () => Promise.reject(notFetched);

const root = createRootRoute({ component: Root });
const signedIn = createRoute({ getParentRoute: () => root, id: "signed-in", component: SignedIn });

const join = createRoute({
  getParentRoute: () => root,
  path: "/join",
  component: lazyRouteComponent(() => import("@/features/account/JoinPage").catch(stayHere), "JoinPage"),
});

const reset = createRoute({
  getParentRoute: () => root,
  path: "/reset",
  component: lazyRouteComponent(() => import("@/features/account/ResetPage").catch(stayHere), "ResetPage"),
});

const forgotPassword = createRoute({
  getParentRoute: () => root,
  path: "/forgot-password",
  component: lazyRouteComponent(
    () => import("@/features/account/ForgotPasswordPage").catch(stayHere),
    "ForgotPasswordPage",
  ),
});

const unsubscribe = createRoute({
  getParentRoute: () => root,
  path: "/unsubscribe",
  component: lazyRouteComponent(() => import("@/features/account/UnsubscribePage").catch(stayHere), "UnsubscribePage"),
});

const signOn = createRoute({
  getParentRoute: () => root,
  path: "/sso",
  component: lazyRouteComponent(() => import("@/features/account/SignOnPage").catch(stayHere), "SignOnPage"),
});

const publicBoard = createRoute({
  getParentRoute: () => root,
  path: "/public",
  validateSearch: (search): { card?: number } => ({ card: idOf(search.card) }),
  component: lazyRouteComponent(() => import("./PublicRoute").catch(stayHere), "PublicRoute"),
});

const boards = createRoute({
  getParentRoute: () => signedIn,
  path: "/",
  component: lazyRouteComponent(() => import("./BoardsRoute").catch(stayHere), "BoardsRoute"),
});

/** A board is the first screen, so its code comes with the app: one file is smaller than many, and needs no second trip. */
const board = createRoute({
  getParentRoute: () => signedIn,
  path: "/boards/$boardId",
  params: { parse: ({ boardId }) => ({ boardId: Number(boardId) }) },
  validateSearch: parseBoardSearch,
  remountDeps: ({ params }) => params.boardId,
  component: BoardRoute,
});

const boardCards = createRoute({
  getParentRoute: () => board,
  path: "/",
  component: BoardCardsPage,
});

const flow = createRoute({
  getParentRoute: () => board,
  path: "flow",
  validateSearch: parseFlowSearch,
  component: lazyRouteComponent(() => import("./FlowRoute").catch(stayHere), "FlowRoute"),
});

const replay = createRoute({
  getParentRoute: () => board,
  path: "replay",
  validateSearch: parseReplaySearch,
  component: lazyRouteComponent(() => import("./ReplayRoute").catch(stayHere), "ReplayRoute"),
});

const notes = createRoute({
  getParentRoute: () => board,
  path: "notes",
  component: lazyRouteComponent(() => import("./NotesPage").catch(stayHere), "NotesPage"),
});

const note = createRoute({
  getParentRoute: () => board,
  path: "notes/$noteId",
  params: { parse: ({ noteId }) => ({ noteId: Number(noteId) }) },
  component: lazyRouteComponent(() => import("./NotePage").catch(stayHere), "NotePage"),
});

const canvases = createRoute({
  getParentRoute: () => board,
  path: "canvases",
  component: lazyRouteComponent(() => import("./CanvasesPage").catch(stayHere), "CanvasesPage"),
});

const canvas = createRoute({
  getParentRoute: () => board,
  path: "canvases/$canvasId",
  params: { parse: ({ canvasId }) => ({ canvasId: Number(canvasId) }) },
  component: lazyRouteComponent(() => import("./CanvasPage").catch(stayHere), "CanvasPage"),
});

const boardPages = board.addChildren([boardCards, flow, replay, notes, note, canvases, canvas]);

const inbox = createRoute({
  getParentRoute: () => signedIn,
  path: "/inbox",
  component: lazyRouteComponent(() => import("@/features/inbox/InboxPage").catch(stayHere), "InboxPage"),
});

const myCards = createRoute({
  getParentRoute: () => signedIn,
  path: "/my-cards",
  component: lazyRouteComponent(() => import("@/features/all-cards/MyCardsPage").catch(stayHere), "MyCardsPage"),
});

const allCards = createRoute({
  getParentRoute: () => signedIn,
  path: "/all-cards",
  validateSearch: parseAllCardsSearch,
  component: lazyRouteComponent(() => import("./AllCardsRoute").catch(stayHere), "AllCardsRoute"),
});

const overview = createRoute({
  getParentRoute: () => signedIn,
  path: "/overview",
  validateSearch: parseAllCardsSearch,
  component: lazyRouteComponent(() => import("./OverviewRoute").catch(stayHere), "OverviewRoute"),
});

const feeds = createRoute({
  getParentRoute: () => signedIn,
  path: "/calendar-feeds",
  component: lazyRouteComponent(() => import("@/features/saved-views/FeedsPage").catch(stayHere), "FeedsPage"),
});

const searchPage = createRoute({
  getParentRoute: () => signedIn,
  path: "/search",
  validateSearch: parseSearchParams,
  component: lazyRouteComponent(() => import("@/features/palette/SearchPage").catch(stayHere), "SearchPage"),
});

const teams = createRoute({
  getParentRoute: () => signedIn,
  path: "/teams",
  component: lazyRouteComponent(() => import("@/features/teams/TeamListPage").catch(stayHere), "TeamListPage"),
});

const team = createRoute({
  getParentRoute: () => signedIn,
  path: "/teams/$teamId",
  params: { parse: ({ teamId }) => ({ teamId: Number(teamId) }) },
  remountDeps: ({ params }) => params.teamId,
  component: lazyRouteComponent(() => import("./TeamRoute").catch(stayHere), "TeamRoute"),
});

const admin = createRoute({
  getParentRoute: () => signedIn,
  path: "/admin",
  component: lazyRouteComponent(() => import("./AdminRoute").catch(stayHere), "AdminRoute"),
});

const auditLog = createRoute({
  getParentRoute: () => signedIn,
  path: "/admin/audit",
  validateSearch: parseAuditSearch,
  component: lazyRouteComponent(() => import("@/features/admin/AuditPage").catch(stayHere), "AuditPage"),
});

const account = createRoute({
  getParentRoute: () => signedIn,
  path: "/account",
  component: lazyRouteComponent(() => import("@/features/account/AccountPage").catch(stayHere), "AccountPage"),
});

const tokens = createRoute({
  getParentRoute: () => signedIn,
  path: "/tokens",
  component: lazyRouteComponent(() => import("@/features/tokens/TokensPage").catch(stayHere), "TokensPage"),
});

export const router = createRouter({
  routeTree: root.addChildren([
    join,
    reset,
    forgotPassword,
    unsubscribe,
    signOn,
    publicBoard,
    signedIn.addChildren([
      boards,
      boardPages,
      searchPage,
      inbox,
      myCards,
      allCards,
      overview,
      feeds,
      teams,
      team,
      admin,
      auditLog,
      account,
      tokens,
    ]),
  ]),
  basepath: new URL(document.baseURI).pathname,
  defaultPreload: "intent",
  defaultNotFoundComponent: () => (
    <NotFound title="There is no such page">The link may be mistyped or out of date.</NotFound>
  ),
  // Most often the server was upgraded and a chunk has a new name, which a reload cures.
  defaultErrorComponent: ({ error }) => <ErrorState error={error as Error} onRetry={() => location.reload()} />,
  // Plain query strings: the default would quote `?q=12` as JSON.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch(search) {
    const query = new URLSearchParams(Object.entries(search).filter(([, value]) => value !== undefined));
    return query.size > 0 ? `?${query}`.replaceAll("%2C", ",") : "";
  },
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
