import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import { Fact } from "./Fact";

export const pullRequestStates = {
  open: { name: "Open", icon: GitPullRequest },
  draft: { name: "Draft", icon: GitPullRequestDraft },
  merged: { name: "Merged", icon: GitMerge },
  closed: { name: "Closed", icon: GitPullRequestClosed },
};

export function PullRequestMark({ state }: { state: keyof typeof pullRequestStates }) {
  const { name, icon } = pullRequestStates[state];
  return (
    <Fact icon={icon} label={`Pull request: ${name}`}>
      {name}
    </Fact>
  );
}
