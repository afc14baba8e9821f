// People paste a repository's address as often as its name, and into either field.

/** What comes before the path, in a page's address or in one for cloning. An owner's name can have a dot, as a host's does. */
const beforePath = /^(?:[a-z+]+:\/\/[^/]+\/|[\w.-]+@[^:/]+:|[^/]+[.:][^/]+\/(?=[^/]+\/[^/])|github\.com\/)/i;

const nameIn = (path: string) =>
  path
    .split(/[/?#]/, 2)
    .join("/")
    .replace(/\.git$/, "");

export const isRepositoryName = (text: string) => /^[\w.-]+\/[\w.-]+$/.test(text);

export function repositoryName(typed: string, serverUrl = ""): string {
  const given = typed.trim();
  const server = `${serverUrl.trim().replace(/\/+$/, "")}/`; // which may have a path of its own
  const onServer = given.startsWith(server) ? nameIn(given.slice(server.length)) : "";
  return isRepositoryName(onServer) ? onServer : nameIn(given.replace(beforePath, ""));
}

export function serverAddress(typed: string, repository: string): string {
  const given = typed.trim();
  const page = new RegExp(`(?<!/)/${repository.replaceAll(".", "\\.")}(\\.git)?([/?#].*)?$`, "i");
  return given.replace(page, "");
}

/** Only the server knows whether its GitHub is an Enterprise Server at that address. */
export function mayNotBeGitHub(typed: string): boolean {
  const start = beforePath.exec(typed.trim())?.[0];
  return start !== undefined && !/github/i.test(start);
}
