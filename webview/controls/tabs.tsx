import type { ComponentChildren, TargetedKeyboardEvent } from "preact";

interface OneOfProps<Value> {
  label: string;
  value: Value;
  choices: readonly { value: Value; label: ComponentChildren; title?: string }[];
  onChange: (value: Value) => void;
}

/** The row of tabs alone. What they show goes into a `role="tabpanel"` with the id `panelId`. */
export function Tabs<Value extends string>(props: OneOfProps<Value> & { panelId: string }) {
  return (
    <div class="tabs" role="tablist" aria-label={props.label} onKeyDown={moveWithArrows}>
      {props.choices.map((choice) => (
        <button
          key={choice.value}
          {...choiceAttributes(props, choice)}
          role="tab"
          aria-selected={choice.value === props.value}
          aria-controls={props.panelId}
        >
          {choice.label}
        </button>
      ))}
    </div>
  );
}

/** A few choices side by side, of which one is on. */
export function Segments<Value extends string | number>(props: OneOfProps<Value>) {
  return (
    <div class="segments" role="radiogroup" aria-label={props.label} onKeyDown={moveWithArrows}>
      {props.choices.map((choice) => (
        <button
          key={choice.value}
          {...choiceAttributes(props, choice)}
          role="radio"
          aria-checked={choice.value === props.value}
          aria-label={choice.title}
        >
          {choice.label}
        </button>
      ))}
    </div>
  );
}

function choiceAttributes<Value>(
  { value, onChange }: OneOfProps<Value>,
  choice: { value: Value; title?: string },
) {
  const tabIndex = choice.value === value ? 0 : -1;
  return { tabIndex, title: choice.title, onClick: () => onChange(choice.value) };
}

function moveWithArrows(event: TargetedKeyboardEvent<HTMLElement>) {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === event.target);
  const places: Record<string, number> = {
    ArrowLeft: at - 1,
    ArrowRight: (at + 1) % buttons.length,
    Home: 0,
    End: -1,
  };
  const place = places[event.key];
  if (place === undefined) return;
  event.preventDefault();
  buttons.at(place)?.focus();
  buttons.at(place)?.click();
}
