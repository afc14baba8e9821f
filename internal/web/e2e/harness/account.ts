import { randomUUID } from "node:crypto";
import createClient, { type Client } from "openapi-fetch";
import { unwrap } from "@/api/problem";
import type { paths } from "@/api/schema.gen";
import type { Anchor, Board, Body, CardDetail, Role, User } from "@/api/types";

export const password = "correct horse battery";
export const byId = (id: number) => ({ params: { path: { id } } });

/** A user who acts through the API: to set a scene, to play someone else, or to see what the server holds. */
export class Account {
  private constructor(
    readonly user: User,
    readonly api: Client<paths>,
    /** The session cookie, which signs a browser in without a second password check. */
    readonly cookie: { name: string; value: string },
  ) {}

  static async register(baseUrl: string, name: string, invitation: string): Promise<Account> {
    const anonymous = createClient<paths>({ baseUrl });
    const credentials = { email: `${randomUUID()}@example.com`, password };
    await unwrap(anonymous.POST("/api/v1/auth/register", { body: { ...credentials, name, invitation } }));
    const login = anonymous.POST("/api/v1/auth/login", { body: credentials });
    const { user, access_token } = await unwrap(login);
    const [cookie = "", value = ""] = (await login).response.headers.getSetCookie()[0]?.split(/[=;]/) ?? [];
    const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${access_token}` } });
    return new Account(user, api, { name: cookie, value });
  }

  /** Creates a board from its column names and the titles in each. */
  async createBoard(layout: Record<string, string[]>, name = "Roadmap"): Promise<TestBoard> {
    const columns = Object.keys(layout).map((name) => ({ name }));
    const created = await unwrap(this.api.POST("/api/v1/boards", { body: { name, columns } }));
    const board = new TestBoard(this.api, created);
    for (const [column, titles] of Object.entries(layout)) {
      for (const title of titles) await board.addCard(column, title);
    }
    return board;
  }
}

/** A board as its owner's API calls see it. Columns go by name, and cards by the title they were created with. */
export class TestBoard {
  readonly id: number;
  readonly key: string;
  readonly path: string;
  private readonly cards = new Map<string, CardDetail>();

  constructor(
    private readonly api: Client<paths>,
    private readonly created: Board,
  ) {
    this.id = created.id;
    this.key = created.key;
    this.path = `/boards/${created.id}`;
  }

  columnId(name: string): number {
    const column = this.created.columns.find((column) => column.name === name);
    if (!column) throw new Error(`No column was created as ${name}`);
    return column.id;
  }

  cardId(title: string): number {
    const card = this.cards.get(title);
    if (!card) throw new Error(`No card was created as ${title}`);
    return card.id;
  }

  async addCard(column: string, title: string, description?: string) {
    const request = { ...byId(this.columnId(column)), body: { title, description } };
    this.cards.set(title, await unwrap(this.api.POST("/api/v1/columns/{id}/cards", request)));
  }

  card(title: string) {
    return unwrap(this.api.GET("/api/v1/cards/{id}", byId(this.cardId(title))));
  }

  async edit(title: string, fields: Body<"/api/v1/cards/{id}", "patch">) {
    const { id, version } = await this.card(title);
    return unwrap(this.api.PATCH("/api/v1/cards/{id}", { ...byId(id), body: { version, ...fields } }));
  }

  move(title: string, column: string, anchor: Anchor = {}) {
    const body = { column_id: this.columnId(column), ...anchor };
    return unwrap(this.api.POST("/api/v1/cards/{id}/move", { ...byId(this.cardId(title)), body }));
  }

  archive(title: string) {
    return unwrap(this.api.POST("/api/v1/cards/{id}/archive", byId(this.cardId(title))));
  }

  assign(title: string, { user }: Account) {
    const params = { path: { id: this.cardId(title), user_id: user.id } };
    return unwrap(this.api.PUT("/api/v1/cards/{id}/assignees/{user_id}", { params }));
  }

  addMember({ user }: Account, role: Role) {
    const params = { path: { id: this.id, user_id: user.id } };
    return unwrap(this.api.PUT("/api/v1/boards/{id}/members/{user_id}", { params, body: { role } }));
  }

  removeMember({ user }: Account) {
    const params = { path: { id: this.id, user_id: user.id } };
    return unwrap(this.api.DELETE("/api/v1/boards/{id}/members/{user_id}", { params }));
  }

  /** Marks all activity so far as seen by the owner. */
  async markSeen() {
    const { rev } = await unwrap(this.api.GET("/api/v1/boards/{id}/activity", byId(this.id)));
    await unwrap(this.api.PUT("/api/v1/boards/{id}/activity/seen", { ...byId(this.id), body: { rev } }));
  }

  /** The first 200 titles that the server holds in a column. */
  async titles(column: string): Promise<string[]> {
    const params = { path: { id: this.columnId(column) }, query: { limit: 200 } };
    return (await unwrap(this.api.GET("/api/v1/columns/{id}/cards", { params }))).cards.map((card) => card.title);
  }
}
