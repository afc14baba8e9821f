import { execFile } from "node:child_process";
import { appendFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { postgresProgram, type Site } from "./server";

/** A standby of a site's database. It never streams, so it is behind by all that happens after it is made. */
export class Standby {
  private constructor(
    readonly databaseUrl: string,
    /** Names the primary and then the standby, so a server takes whichever is first to be writable. */
    readonly eitherUrl: string,
    private readonly control: (...args: string[]) => Promise<unknown>,
  ) {}

  static async start({ databaseUrl, dataDir }: Site): Promise<Standby> {
    const [rules, data] = [join(dataDir, "postgres/pg_hba.conf"), join(dataDir, "postgres/standby")];
    const { uid, gid } = await stat(rules); // PostgreSQL does not run as root
    const run = async (name: string, ...args: string[]) =>
      promisify(execFile)(await postgresProgram(name), args, { uid, gid, cwd: "/" });
    const control = (...args: string[]) => run("pg_ctl", "--pgdata", data, ...args);

    const superuser = databaseUrl.replace("//laneway:", "//postgres:");
    await appendFile(rules, "local replication all scram-sha-256\n");
    await run("psql", "--no-psqlrc", "--command", "SELECT pg_reload_conf()", superuser);
    await run("pg_basebackup", "--dbname", superuser, "--pgdata", data, "--checkpoint=fast", "--no-sync");
    await writeFile(join(data, "standby.signal"), "");
    const port = new URLSearchParams(databaseUrl.split("?")[1]).get("port");
    const options = `-c listen_addresses= -c hba_file=${rules} -p ${port} -k ${data}`;
    await control("start", "--log", `${data}.log`, "--options", options);

    const host = /host=[^&]*/;
    const socket = encodeURIComponent(data);
    return new Standby(databaseUrl.replace(host, `host=${socket}`), databaseUrl.replace(host, `$&,${socket}`), control);
  }

  promote() {
    return this.control("promote");
  }

  stop() {
    return this.control("stop", "--mode=immediate");
  }
}
