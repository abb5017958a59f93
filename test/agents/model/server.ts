// A scripted model behind the HTTP APIs of the agents' providers.
import { createServer, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { anthropicMessages } from "./anthropic";
import type { Asked, Dialect, Model, Reply } from "./exchange";
import { googleContent } from "./google";
import { openaiChat, openaiResponses } from "./openai";

const DIALECTS: Dialect<unknown>[] = [
  anthropicMessages,
  openaiResponses,
  openaiChat,
  googleContent,
];

/** `requests` holds what `model` was asked. Side requests get a title and are left out. */
export function modelServer(model: Model) {
  const requests: Asked[] = [];
  let replies = 0;
  const server = createServer(async (request, response) => {
    const [path] = (request.url ?? "").split("?");
    const sent = await text(request).catch(() => "");
    const dialect = DIALECTS.find((candidate) => candidate.path.test(path));
    if (!dialect || !sent) return send(response, { json: { error: "Not scripted." } }, 404);

    const body = JSON.parse(sent);
    const asked = { ...dialect.read(body, path), body: sent };
    const isWork = asked.tools.length > 0;
    if (isWork) requests.push(asked);
    const said = isWork ? model(asked) : { text: '{"title":"Scripted"}' };
    if (typeof said === "number") {
      return send(response, { json: dialect.failure(said, `Scripted status ${said}`) }, said);
    }
    send(response, dialect.reply(said, { id: `${++replies}`, model: asked.model, body, path }));
  });
  return { server, requests };
}

function send(response: ServerResponse, reply: Reply, status = 200) {
  if ("json" in reply) {
    // Clients that retry take their pause from this header.
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
    response.end(JSON.stringify(reply.json));
    return;
  }
  response.writeHead(status, { "content-type": "text/event-stream" });
  for (const event of reply.events) {
    if (typeof event === "object" && "type" in event) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}
