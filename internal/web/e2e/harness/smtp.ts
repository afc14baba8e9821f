import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { expect } from "@playwright/test";

export interface Mail {
  to: string;
  text: string;
  html: string;
}

/** As much of an SMTP server as it takes to receive Laneway's mail. It has no mailbox at refused.example. */
export class MailServer {
  private readonly received: Mail[] = [];
  private readonly server = createServer((socket) => this.converse(socket));

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `smtp://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop() {
    this.server.close();
  }

  /** Waits for a mail to an address that says something. */
  async mailTo(address: string, saying: string): Promise<Mail> {
    const find = () => this.received.find(({ to, text }) => to === address && text.includes(saying));
    await expect.poll(find, { message: `a mail to ${address} that says ${saying}`, timeout: 30_000 }).toBeDefined();
    return find() as Mail;
  }

  private converse(socket: Socket) {
    const say = (reply: string) => socket.write(`${reply}\r\n`);
    let to = "";
    let data: string[] | undefined;
    const lines = createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY });
    lines.on("error", () => socket.destroy());
    lines.on("line", (line) => {
      if (data && line !== ".") {
        data.push(line.replace(/^\./, ""));
      } else if (data) {
        const message = data.join("\n");
        this.received.push({ to, text: partOf(message, "text/plain"), html: partOf(message, "text/html") });
        data = undefined;
        say("250 Queued");
      } else if (line === "DATA") {
        data = [];
        say("354 Go on");
      } else if (line.startsWith("RCPT")) {
        to = /<(.*)>/.exec(line)?.[1] ?? "";
        say(to.endsWith("@refused.example") ? "550 No such mailbox" : "250 OK");
      } else {
        say(line === "QUIT" ? "221 Bye" : "250 OK");
      }
    });
    say("220 Ready");
  }
}

/** Decodes one quoted-printable part of a multipart message. */
function partOf(message: string, type: string): string {
  const boundary = /boundary="?([^"\s]+)/.exec(message)?.[1];
  const part = message.split(`--${boundary}`).find((part) => part.includes(`Content-Type: ${type}`)) ?? "";
  const body = part.slice(part.indexOf("\n\n") + 2).replaceAll("=\n", "");
  return decodeURIComponent(body.replaceAll("%", "%25").replaceAll("=", "%"));
}
