import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Issue {
  title: string;
  body: string;
  state: "open" | "closed";
}

/** Just enough of GitHub, on loopback, to show the screens. Its habits are the Go tests' concern. */
export class GitHub {
  token = "github_pat_of_the_owner";
  readonly issues: (Issue & { id: number; number: number; updated_at: string; html_url: string })[] = [];
  pulls: object[] = [];
  branches: string[] = [];
  private readonly server = createServer(async (request, reply) => {
    const [status, body] = await this.answer(request);
    reply.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  });

  get url() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  start = () => once(this.server.listen(0, "127.0.0.1"), "listening");
  stop = () => once(this.server.close(), "close");

  add(issue: Partial<Issue>) {
    const number = this.issues.length + 1;
    const html_url = `${this.url}/acme/website/issues/${number}`;
    this.issues.push({ title: "", body: "", state: "open", id: number, number, updated_at: "", html_url });
    return this.edit(number, issue);
  }

  edit(number: number, change: Partial<Issue>) {
    return Object.assign(this.issues[number - 1] ?? {}, change, { updated_at: new Date().toISOString() });
  }

  /** Opens or merges the repository's one pull request. */
  setPull(title: string, ref: string, merged: boolean) {
    const updated_at = new Date().toISOString();
    const state = merged ? { state: "closed", merged_at: updated_at } : { state: "open" };
    const html_url = `${this.url}/acme/website/pull/90`;
    this.pulls = [{ number: 90, title, html_url, updated_at, head: { ref, repo: { id: 1 } }, ...state }];
  }

  private async answer(request: IncomingMessage): Promise<[number, unknown]> {
    if (request.headers.authorization !== `Bearer ${this.token}`) return [401, {}];
    if (request.url?.includes("/pulls")) return [200, this.pulls];
    if (request.url?.includes("/git/")) return [200, this.branches.map((name) => ({ ref: `refs/heads/${name}` }))];
    const [, issues, number] = request.url?.match(/(\/issues)\/?(\d*)/) ?? [];
    if (!issues) return [200, { id: 1, full_name: "acme/website", has_issues: true }];
    if (request.method === "GET") return [200, number ? this.issues[Number(number) - 1] : this.issues];
    const change = (await json(request)) as Partial<Issue>;
    return number ? [200, this.edit(Number(number), change)] : [201, this.add(change)];
  }
}
