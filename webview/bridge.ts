// A page's one way to the extension host, and to the state that VS Code keeps across reloads.
import { useLayoutEffect, useRef } from "preact/hooks";
import { READY } from "../src/protocol/ready";

interface VsCodeApi<Outgoing, State> {
  postMessage: (message: Outgoing | typeof READY) => void;
  getState: () => State | undefined;
  setState: (state: State) => void;
}

declare function acquireVsCodeApi<Outgoing, State>(): VsCodeApi<Outgoing, State>;

export interface Bridge<Incoming, Outgoing, State> {
  post: (message: Outgoing) => void;
  /** For the page's root alone: listens, and then tells the host that the page is ready. */
  useMessages: (onMessage: (message: Incoming) => void) => void;
  savedState: () => State | undefined;
  /** The host's panel serializer gets this state after a window reload. */
  saveState: (state: State) => void;
}

/** VS Code allows this once per page. */
export function connect<Incoming, Outgoing, State = never>(): Bridge<Incoming, Outgoing, State> {
  const api = acquireVsCodeApi<Outgoing, State>();
  return {
    post: api.postMessage,
    savedState: api.getState,
    saveState: api.setState,
    useMessages(onMessage) {
      const latest = useRef(onMessage);
      latest.current = onMessage;
      useLayoutEffect(() => {
        const listen = ({ data }: MessageEvent<Incoming>) => latest.current(data);
        window.addEventListener("message", listen);
        api.postMessage(READY);
        return () => window.removeEventListener("message", listen);
      }, []);
    },
  };
}
