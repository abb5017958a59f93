// The requests that agents are waiting on, by run. It offers only each request's own choices.
import { useState } from "preact/hooks";
import type { Attempt } from "../../src/evidence/comparison";
import type { PermissionRequest } from "../../src/evidence/permissions";
import { Button, Checkbox, Icon } from "../controls";
import { host } from "./host";
import { nameOf, type Run } from "./runs";

interface Pending {
  run: Run;
  attempt: Attempt;
  request: PermissionRequest;
}

export function PermissionDock({ runs, canAnswer }: { runs: Run[]; canAnswer: boolean }) {
  const pending = runs.flatMap((run) =>
    run.attempts.flatMap((attempt) =>
      (attempt?.permissions ?? []).flatMap(({ request, decision }) =>
        attempt && !decision ? { run, attempt, request } : [],
      ),
    ),
  );
  // A new request goes on top: one that moved the others could get a click meant for another.
  const [arrivals] = useState(() => new Map<string, number>());
  for (const each of pending) arrivals.set(keyOf(each), arrivals.get(keyOf(each)) ?? arrivals.size);
  pending.sort((a, b) => (arrivals.get(keyOf(a)) ?? 0) - (arrivals.get(keyOf(b)) ?? 0));
  return (
    <section class="dock" aria-label="Permission requests" aria-live="polite">
      {pending.map((each) => (
        <Request
          key={keyOf(each)}
          {...each}
          canAnswer={canAnswer}
          identical={pending.filter(({ request }) => request.key === each.request.key).length}
        />
      ))}
    </section>
  );
}

function keyOf({ attempt, request }: Pending): string {
  return `${attempt.runId} ${request.requestId}`;
}

function Request(props: Pending & { canAnswer: boolean; identical: number }) {
  const { run, attempt, request, canAnswer, identical } = props;
  const [everywhere, setEverywhere] = useState(false);
  const name = nameOf(run, attempt.trial);
  const answer = (optionId: string) => () => {
    const { requestId } = request;
    host.post({ type: "answer", runId: attempt.runId, requestId, optionId, everywhere });
  };
  return (
    <div class="request-row" role="group" aria-label={name}>
      <Icon name="shield" tone="warning" />
      <div class="question">
        <p>
          <b>{name}</b> asks{request.title !== request.subject && `: ${request.title}`}
          {identical > 1 && <span class="muted"> · {identical} trials ask the same</span>}
        </p>
        {request.subject && <pre>{request.subject}</pre>}
      </div>
      {canAnswer ? (
        <div class="actions">
          <Checkbox
            label="For all identical requests"
            value={everywhere}
            onChange={setEverywhere}
          />
          {request.options.map(({ optionId, name, kind }) => (
            <Button key={optionId} secondary={kind !== "allow_once"} onClick={answer(optionId)}>
              {name}
            </Button>
          ))}
        </div>
      ) : (
        <p class="muted">Answer in the window or terminal that is running it.</p>
      )}
    </div>
  );
}
