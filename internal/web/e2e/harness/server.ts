import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm, statfs } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const project = resolve(import.meta.dirname, "../../../..");
const binary = join(project, "bin/laneway");
const run = promisify(execFile);

/** The developer's own settings must never point a test at a real database. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(LANEWAY_|DATABASE_URL$)/.test(name)));

export interface ServerOptions {
  basePath?: string;
  flags?: string[];
}

/** A real `laneway serve` process. It keeps its address across a stop and a start. */
export class Server {
  private child?: ChildProcess;
  private lines?: AsyncIterator<string>;
  private log = "";

  private constructor(
    readonly url: string,
    private readonly args: string[],
  ) {}

  static async start({ basePath = "", flags = [] }: ServerOptions): Promise<Server> {
    const address = `127.0.0.1:${await freePort()}`;
    const url = `http://${address}${basePath}`;
    // Any instance may take a job, so all of them may call the tests' own receivers.
    const usual = ["--http-rate", "0", "--allow-outbound", "127.0.0.1/32"];
    const server = new Server(url, ["serve", "--listen", address, "--public-url", url, ...usual, ...flags]);
    await server.start();
    return server;
  }

  async start() {
    const child = spawn(binary, this.args, { env: { ...env, GOGC: "400" } });
    this.child = child;
    child.stderr.on("data", (chunk) => {
      this.log += chunk;
    });
    await once(child, "spawn");
    this.lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    await this.printed("Laneway is ready at ");
  }

  async stop() {
    if (this.child?.kill()) await once(this.child, "exit");
  }

  /** Waits for a line of output that starts so, and returns the rest of it. */
  async printed(start: string): Promise<string> {
    for (let line = await this.lines?.next(); line && !line.done; line = await this.lines?.next()) {
      if (line.value.startsWith(start)) return line.value.slice(start.length);
    }
    throw new Error(`The server ended without printing "${start}":\n${this.log}`);
  }
}

/** Two instances on one new database, which the first one runs. */
export class Site {
  private constructor(
    readonly first: Server,
    readonly second: Server,
    /** The link that creates the admin. */
    readonly setupLink: string,
    readonly databaseUrl: string,
    private readonly folder: string,
  ) {}

  static async start(flags: string[] = []): Promise<Site> {
    const folder = await mkdtemp(join(await memoryFolder(), "laneway-e2e-"));
    // Under root, PostgreSQL runs as another user, who has to reach its data.
    await chmod(folder, 0o711);
    const dataDir = ["--data-dir", join(folder, "data")];
    const first = await Server.start({ flags: [...dataDir, ...flags] });
    const databaseUrl = (await run(binary, ["database-url", ...dataDir], { env })).stdout.trim();
    const second = await Server.start({ flags: ["--database-url", databaseUrl, ...flags] });
    return new Site(first, second, await second.printed("Create the first account at "), databaseUrl, folder);
  }

  /** For a state that the API would never leave behind. */
  sql(statement: string) {
    return psql(this.databaseUrl, statement);
  }

  get dataDir() {
    return join(this.folder, "data");
  }

  async stop() {
    await this.second.stop();
    await this.first.stop();
    await rm(this.folder, { recursive: true });
  }
}

/** Where a commit waits for no disk, if there is such a place. A container's is often tiny. */
async function memoryFolder(): Promise<string> {
  const space = await statfs("/dev/shm").catch(() => undefined);
  return space && space.bavail * space.bsize >= 4 * 2 ** 30 ? "/dev/shm" : tmpdir();
}

let postgresFolder: Promise<string> | undefined;

/** Found as the server finds PostgreSQL, which is often not on PATH. */
export async function postgresProgram(name: string): Promise<string> {
  postgresFolder ??= run("go", ["run", "./internal/localpg/which", "psql"], { cwd: project }).then(({ stdout }) =>
    dirname(stdout.trim()),
  );
  return join(await postgresFolder, name);
}

export async function psql(databaseUrl: string, statement: string): Promise<string> {
  const args = ["--no-psqlrc", "--tuples-only", "--command", statement, databaseUrl];
  return (await run(await postgresProgram("psql"), args)).stdout.trim();
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
