import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import type { PullRequest } from "@/api/types";
import { Notice } from "@/ui/display/Notice";
import { pullRequestStates } from "@/ui/display/PullRequestMark";
import { Row, RowSection } from "@/ui/layout/Page";
import { pullRequestsQuery } from "./pull-requests";

/** The pull requests that name the card, and those of its branches that have none yet. */
export function PullRequests({ cardId }: { cardId: number }) {
  const { data } = useQuery(pullRequestsQuery(cardId));
  if (!data || data.pull_requests.length + data.branches.length === 0) return null;
  const { pull_requests: pulls, branches, problem } = data;
  return (
    <div className="text-part">
      <RowSection title="Branches and pull requests" level={3}>
        {pulls.map((pull) => (
          <PullRequestRow key={pull.url} pull={pull} />
        ))}
        {branches
          .filter(({ name }) => !pulls.some(({ branch, from_fork }) => branch === name && !from_fork))
          .map(({ name, url }) => (
            <Row key={name} mark={<GitBranch className="faint" />} name={<OutsideLink url={url} text={name} />} />
          ))}
      </RowSection>
      {problem && <Notice tone="warning">{problem}</Notice>}
    </div>
  );
}

function PullRequestRow({ pull }: { pull: PullRequest }) {
  const { name, icon: Icon } = pullRequestStates[pull.state];
  return (
    <Row
      mark={<Icon className="faint" />}
      name={<OutsideLink url={pull.url} text={pull.title} />}
      detail={[name, `${pull.repository}#${pull.number}`, pull.from_fork && "From a fork", pull.problem]
        .filter(Boolean)
        .join(" · ")}
      wraps
    />
  );
}

function OutsideLink({ url, text }: { url: string; text: string }) {
  return (
    <a className="row-link" href={url} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}
