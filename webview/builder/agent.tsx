import type { BuilderStatus } from "../../src/protocol/builder";
import { Button, Icon, LinkButton, Notice } from "../controls";
import { post } from "./host";

type Props = Pick<BuilderStatus, "agent">;

const select = () => post({ type: "agent", action: "select" });

export function AgentBadge({ agent }: Props) {
  if (agent.state === "probing") {
    return (
      <span class="inline muted" role="status">
        <Icon name="loading" /> Asking the agent what it offers…
      </span>
    );
  }
  if (agent.state !== "ready") return null;
  const { title, version } = agent.offer;
  return (
    <span class="inline agent">
      <Icon name="hubot" label="Agent" />
      <span class="truncate">
        {title} <span class="muted">{version}</span>
      </span>
      <LinkButton onClick={select}>Change agent</LinkButton>
    </span>
  );
}

/** Shown only while the user has to do something about the agent. */
export function AgentNotice({ agent }: Props) {
  if (agent.state === "none") {
    return (
      <div class="callout">
        <Notice kind="info">Choose the coding agent that will run the trials.</Notice>
        <Button onClick={select}>Select Agent</Button>
      </div>
    );
  }
  if (agent.state !== "failed") return null;
  return (
    <div class="callout">
      <Notice kind="error">{agent.message}</Notice>
      <div class="inline">
        {agent.canSignIn && (
          <Button onClick={() => post({ type: "agent", action: "sign-in" })}>Sign In</Button>
        )}
        <Button secondary onClick={() => post({ type: "agent", action: "retry" })}>
          Try Again
        </Button>
        <Button secondary onClick={select}>
          Select Agent
        </Button>
      </div>
    </div>
  );
}
