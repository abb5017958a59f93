// The Builder: one form, what it would lead to, and one action.
import { useEffect, useState } from "preact/hooks";
import { Draft, emptyDraft } from "../../src/evidence/draft";
import { problemWith } from "../../src/evidence/problems";
import { FIRST_STATUS, type Opening } from "../../src/protocol/builder";
import { Segments, TextArea } from "../controls";
import { AgentBadge, AgentNotice } from "./agent";
import { CheckpointRow } from "./checkpoint";
import { ChecksRows } from "./checks";
import { Row } from "./fields";
import { Footer } from "./footer";
import { tidy, type FormProps } from "./form";
import { SessionRow } from "./history";
import { post, saveState, settlePick, useMessages } from "./host";
import { MoreOptions } from "./options";
import { Outlook } from "./outlook";
import { VariantsRow } from "./variants";

const SCENARIOS = [
  { value: "new-request", label: "New Request Compare" },
  { value: "replay", label: "Historical Replay" },
] as const;

export function Builder() {
  const [opening, setOpening] = useState<Opening>();
  const [form, setForm] = useState(emptyDraft);
  const [status, setStatus] = useState(FIRST_STATUS);
  const [isPicking, setPicking] = useState(false);
  const change: FormProps["change"] = (changes) => setForm((old) => ({ ...old, ...changes }));

  useMessages((message) => {
    switch (message.type) {
      case "open":
        saveState(message.opening.place);
        setOpening(message.opening);
        setForm(message.opening.draft);
        setPicking(message.opening.replay);
        break;
      case "status":
        setStatus((old) => ({ ...old, ...message.status }));
        break;
      case "picked":
        settlePick(message.value);
        break;
      case "resolved":
        change({ reference: message.choice, request: message.request, at: undefined });
        setPicking(false);
        break;
    }
  });
  useEffect(() => {
    const draft = tidy(form);
    // The footer explains a draft that the host would refuse.
    if (opening && !problemWith(Draft, draft)) post({ type: "edit", draft });
  }, [opening, form]);
  useEffect(() => {
    if (!opening?.replay) document.querySelector<HTMLElement>("vscode-text-area")?.focus();
  }, [opening]);
  if (!opening) return null;

  const { agent, preview, lock } = status;
  const reference = form.reference && preview?.reference;
  const isEdited = reference !== undefined && preview?.scenario === "new-request";
  const scenario = isPicking || (form.reference && !isEdited) ? "replay" : "new-request";
  const restoreRequest = () => change({ request: reference?.turns[reference.turn - 1] ?? "" });
  const chooseScenario = (chosen: typeof scenario) => {
    if (chosen === scenario) return;
    setPicking(chosen === "replay" && !isEdited);
    if (chosen === "new-request") change({ reference: undefined });
    else if (isEdited) restoreRequest();
  };

  const fields = { form, change };
  return (
    <div class="builder">
      <header>
        <h1 class="visually-hidden">New Comparison</h1>
        <Segments label="Scenario" value={scenario} choices={SCENARIOS} onChange={chooseScenario} />
        <AgentBadge agent={agent} />
      </header>
      <main inert={lock.state === "locking" || lock.state === "locked"}>
        <div class="form">
          <AgentNotice agent={agent} />
          {(isPicking || form.reference) && (
            <SessionRow
              {...fields}
              status={status}
              isPicking={isPicking}
              onPicking={setPicking}
              onRestore={isEdited ? restoreRequest : undefined}
            />
          )}
          <Row label="Request">
            <TextArea
              label="Request"
              placeholder="What should the agent do? Every trial gets exactly these words."
              value={form.request}
              onChange={(request) => change({ request })}
            />
          </Row>
          <CheckpointRow {...fields} preview={preview} />
          <VariantsRow {...fields} status={status} />
          <ChecksRows {...fields} suggested={opening.suggestedChecks} checks={status.checks} />
          <MoreOptions {...fields} defaultProtected={opening.defaultProtected} />
        </div>
        <Outlook preview={preview} />
      </main>
      <Footer form={form} status={status} isReplay={scenario === "replay"} isPicking={isPicking} />
    </div>
  );
}
