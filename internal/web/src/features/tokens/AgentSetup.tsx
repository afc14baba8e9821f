import { baseUrl } from "@/api/base";
import { CopyButton } from "@/ui/controls/CopyField";
import "./agent-setup.css";

const laneway = { type: "http", url: `${baseUrl}/mcp`, headers: { Authorization: "Bearer YOUR_TOKEN" } };
const configuration = JSON.stringify({ mcpServers: { laneway } }, null, 2);

export function AgentSetup() {
  return (
    <section className="section agent-setup" aria-label="Connect an AI agent">
      <h2>Connect an AI agent</h2>
      <p className="faint">Add this to the agent’s MCP settings, with a token in place of YOUR_TOKEN.</p>
      <pre>{configuration}</pre>
      <CopyButton value={configuration} />
    </section>
  );
}
