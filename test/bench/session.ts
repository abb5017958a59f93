const SOURCE = '  const total = items.reduce((sum, { price }) => sum + price, 0); // "net"\n';

/** A Claude Code session that reads, searches, edits, writes and runs tests in turn. */
export function* sessionLines(
  cwd: string,
  bytes: number,
  outputBytes: number,
  callLimit = Infinity,
) {
  const output = SOURCE.repeat(outputBytes / SOURCE.length);
  let [written, number] = [0, 0];
  const line = (type: string, content: unknown, more = {}) => {
    const uuid = `00000000-0000-4000-8000-${String(++number).padStart(12, "0")}`;
    const timestamp = new Date(1.79e12 + number * 1000).toISOString();
    const message = { role: type, content, ...more };
    const text = `${JSON.stringify({ parentUuid: uuid, isSidechain: false, cwd, sessionId: uuid, gitBranch: "main", type, message, uuid, timestamp })}\n`;
    written += text.length;
    return text;
  };
  yield line("user", "Fix the total in the cart.");
  for (let index = 0; written < bytes && index < callLimit; index++) {
    const [id, file_path] = [`toolu_${index}`, `${cwd}/src/module-${index % 997}.js`];
    const [name, input] = [
      ["Read", { file_path }],
      ["Bash", { command: `rg -n total${index % 31} src`, description: "Find uses" }],
      ["Edit", { file_path, old_string: SOURCE.repeat(3), new_string: `${SOURCE}${index}\n` }],
      ["Write", { file_path, content: output }],
      ["Bash", { command: `cd ${cwd} && npm test -- module-${index % 997}`, description: "Test" }],
    ][index % 5];
    const usage = { input_tokens: 9, cache_read_input_tokens: 20_000, output_tokens: 90 };
    yield line("assistant", [{ type: "tool_use", id, name, input }], { model: "model-a", usage });
    yield line("user", [{ type: "tool_result", tool_use_id: id, content: output }]);
  }
}
