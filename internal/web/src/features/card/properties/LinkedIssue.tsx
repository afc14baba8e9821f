import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDot } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { Property } from "./Property";
import "./linked-issue.css";

/** The card's issue, and why the two are out of step. Most cards have neither, and show nothing. */
export function LinkedIssue({ cardId: id }: { cardId: number }) {
  const { data } = useQuery({
    queryKey: [...keys.card(id), "issue"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/cards/{id}/issue", { params: { path: { id } }, signal })),
  });
  if (!data?.issue && !data?.problem) return null;
  const { issue, problem } = data;
  const Icon = issue?.state === "closed" ? CircleCheck : CircleDot;
  return (
    <Property name="Issue">
      <div className="linked-issue">
        {issue && (
          <a
            className="card-fact"
            href={issue.url}
            target="_blank"
            rel="noreferrer"
            aria-label={`${issue.repository}#${issue.number}, ${issue.state}`}
            title={`${issue.host}/${issue.repository}#${issue.number}`}
          >
            <Icon />
            <span className="truncate">{issue.repository.split("/")[1]}</span>#{issue.number}
          </a>
        )}
        {problem && <p>{problem}</p>}
      </div>
    </Property>
  );
}
