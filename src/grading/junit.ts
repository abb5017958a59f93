// Per-test results from the JUnit XML reports that a check writes.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { XMLParser } from "fast-xml-parser";
import { glob } from "tinyglobby";
import type { TestResult } from "../evidence/grade";
import { decodeText } from "../platform/documents";
import { readWithin } from "./files";

const MESSAGE_LENGTH = 500;

/** An element or a text, in the parser's ordered form. An element's tag is its other key. */
const XmlNode = Type.Object({
  ":@": Type.Optional(Type.Record(Type.String(), Type.String())),
  "#text": Type.Optional(Type.String()),
});
type XmlNode = Static<typeof XmlNode> & Record<string, unknown>;
const XmlNodes = Type.Array(XmlNode);

/**
 * Notes the reports that are there before a check runs. The returned function reads only those
 * written since, so a report that the agent or an earlier check left never counts.
 */
export async function watchReports(
  root: string,
  pattern: string,
  redact: (text: string) => string,
) {
  const stale = await stampsOf(root, pattern);
  return async (): Promise<TestResult[]> => {
    const fresh = [...(await stampsOf(root, pattern))].filter(
      ([path, stamp]) => stale.get(path) !== stamp,
    );
    const reports = await Promise.all(fresh.map(([path]) => readWithin(root, path)));
    const tests = reports.flatMap((report) => (report ? parseJunit(report.content) : []));
    return tests.map(({ name, status, message }) => ({
      name: redact(name),
      status,
      message: message && redact(message).slice(0, MESSAGE_LENGTH),
    }));
  };
}

/** A report that is not XML, such as one that a crash cut short, holds no results. */
function parseJunit(content: Uint8Array): TestResult[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- The one switch for &#10;.
    htmlEntities: true,
  });
  try {
    return casesIn(parser.parse(decodeText(content)));
  } catch {
    return [];
  }
}

function casesIn(nodes: unknown): TestResult[] {
  return nodesOf(nodes).flatMap((node) =>
    "testcase" in node ? [resultOf(node)] : casesIn(node.testsuites ?? node.testsuite),
  );
}

function resultOf(testCase: XmlNode): TestResult {
  const { classname, name: title } = testCase[":@"] ?? {};
  const name = [...new Set([classname, title])].filter(Boolean).join(" › ");
  const children = nodesOf(testCase.testcase);
  // Node's runner reports a failing "todo" test as both, and does not count it as failed.
  if (children.some((child) => "skipped" in child)) return { name, status: "skipped" };
  const fault = children.find((child) => "failure" in child || "error" in child);
  if (!fault) return { name, status: "passed" };
  const message = fault[":@"]?.message ?? nodesOf(fault.failure ?? fault.error)[0]?.["#text"];
  return { name, status: "failed", message };
}

function nodesOf(value: unknown): XmlNode[] {
  return Check(XmlNodes, value) ? value : [];
}

async function stampsOf(root: string, pattern: string): Promise<Map<string, bigint>> {
  const options = {
    cwd: root,
    dot: true,
    followSymbolicLinks: false,
    ignore: "**/node_modules/**",
  };
  const stamps = new Map<string, bigint>();
  for (const path of (await glob(pattern, options)).sort()) {
    stamps.set(path, (await stat(join(root, path), { bigint: true })).ctimeNs);
  }
  return stamps;
}
