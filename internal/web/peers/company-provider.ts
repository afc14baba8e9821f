import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { freePort } from "../e2e/harness/server";

const client = { client_id: "laneway", client_secret: "a secret for tests" };
const hour = 3600;

/** oidc-provider on loopback, with rotating refresh tokens, and a page that signs in whoever types their name. */
export class CompanyProvider {
  /** Each employee's groups, by name. The provider refuses anyone else. */
  readonly staff = new Map<string, string[]>();
  /** What became of each refresh: "granted", or the error. */
  readonly refreshes: string[] = [];
  private readonly server = createServer();

  private constructor(private readonly port: number) {}

  static create = async () => new CompanyProvider(await freePort());

  get issuer() {
    return `http://127.0.0.1:${this.port}`;
  }

  get flags() {
    const flags = { issuer: this.issuer, "client-id": client.client_id, "client-secret": client.client_secret };
    return Object.entries({ ...flags, label: "Acme", domains: "acme.example" }).map(
      ([flag, value]) => `--oidc-${flag}=${value}`,
    );
  }

  /** Registers Laneway, at each of these addresses. */
  serve(publicUrls: string[]) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const provider = new Provider(this.issuer, {
      clients: [
        {
          ...client,
          redirect_uris: publicUrls.map((url) => `${url}/sso`),
          grant_types: ["authorization_code", "refresh_token"],
        },
      ],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["a key for tests"] },
      claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
      features: { devInteractions: { enabled: false } }, // its pages fetch a font from another host
      rotateRefreshToken: true,
      ttl: { AccessToken: hour, IdToken: hour, Interaction: hour, Grant: hour, RefreshToken: hour, Session: hour },
      findAccount: (_, name) => {
        const groups = this.staff.get(name);
        const claims = { sub: name, name, email: `${name}@acme.example`, email_verified: true, groups };
        return groups && { accountId: name, claims: () => claims };
      },
    });
    const note = (grantType: unknown, outcome: string) => grantType === "refresh_token" && this.refreshes.push(outcome);
    provider.on("grant.success", ({ oidc }) => note(oidc.params?.grant_type, "granted"));
    provider.on("grant.error", ({ oidc }, { error }) => note(oidc.params?.grant_type, error));
    const answer = provider.callback();
    this.server.on("request", (request, reply) =>
      request.url?.startsWith("/interaction/") ? interact(provider, request, reply) : answer(request, reply),
    );
    return this.start();
  }

  start = () => once(this.server.listen(this.port, "127.0.0.1"), "listening");

  stop() {
    this.server.close().closeAllConnections();
  }
}

async function interact(provider: Provider, request: IncomingMessage, reply: ServerResponse) {
  if (request.method === "GET") {
    const page = `<form method="post"><input name="name" aria-label="Name"><button>Allow</button></form>`;
    reply.writeHead(200, { "Content-Type": "text/html" }).end(page);
    return;
  }
  const accountId = new URLSearchParams(await text(request)).get("name") ?? "";
  const { params } = await provider.interactionDetails(request, reply);
  const grant = new provider.Grant({ accountId, clientId: client.client_id });
  grant.addOIDCScope(String(params.scope));
  await provider.interactionFinished(request, reply, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}
