import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const clientId = "laneway";

/** Just enough of an OpenID Connect provider, on loopback, to show the screens. The protocol is the Go tests' concern. */
export class Provider {
  /** The claims of whoever signs in next. */
  person: Record<string, unknown> = {};
  private readonly keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  private readonly grants = new Map<string, object>();
  private readonly server = createServer(async (request, reply) => {
    const { pathname, searchParams } = new URL(request.url ?? "", this.url);
    if (pathname === "/authorize") reply.writeHead(200, { "Content-Type": "text/html" }).end(this.page(searchParams));
    else reply.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(await this.answer(request)));
  });

  get url() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** With a final slash, as Authentik's has. */
  get issuer() {
    return `${this.url}/`;
  }

  get flags() {
    return ["--oidc-issuer", this.issuer, "--oidc-client-id", clientId, "--oidc-label", "Acme"];
  }

  start = () => once(this.server.listen(0, "127.0.0.1"), "listening");

  stop() {
    this.server.close().closeAllConnections();
  }

  private page(asked: URLSearchParams): string {
    const code = randomUUID();
    this.grants.set(code, { ...this.person, nonce: asked.get("nonce") });
    const back = `${asked.get("redirect_uri")}?state=${asked.get("state")}`;
    return `<a href="${back}&code=${code}">Allow</a> <a href="${back}&error=access_denied">Deny</a>`;
  }

  private async answer(request: IncomingMessage): Promise<object> {
    const { url, issuer } = this;
    if (request.url === "/keys") return { keys: [this.keys.publicKey.export({ format: "jwk" })] };
    if (request.url !== "/token") {
      return {
        issuer,
        authorization_endpoint: `${url}/authorize`,
        token_endpoint: `${url}/token`,
        jwks_uri: `${url}/keys`,
      };
    }
    const grant = this.grants.get(new URLSearchParams(await text(request)).get("code") ?? "");
    const claims = { ...grant, iss: issuer, aud: clientId, exp: Math.floor(Date.now() / 1000) + 600 };
    const signed = [{ alg: "RS256" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const signature = sign("sha256", Buffer.from(signed), this.keys.privateKey).toString("base64url");
    return { access_token: "unused", token_type: "Bearer", id_token: `${signed}.${signature}` };
  }
}
