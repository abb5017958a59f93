// One file of evidence and result commits, which a colleague opens in their own clone.
import { isDeepStrictEqual } from "node:util";
import { redactValue } from "../agent/redaction";
import { foldLog, stateOf } from "../evidence/comparison";
import { LIMITS } from "../evidence/limits";
import type { LogEvent } from "../evidence/log";
import { countOf } from "../evidence/phrases";
import { readBundle, textFile } from "../platform/bundle";
import { digestOfValue } from "../platform/digest";
import { InputError } from "../platform/errors";
import { listRefs, updateRefs } from "../platform/git/refs";
import { lineReader } from "../platform/lines";
import type { Project } from "../runner/project";
import { listComparisons, parseEvent, readComparison } from "../store/comparisons";
import { openLock, writeLock } from "../store/locks";
import { publish } from "../store/publish";
import { refPrefixesOf } from "../store/refs";
import { experimentFolder, logPath, type Store } from "../store/store";
import { listSuiteRuns, readSuiteRun, saveSuiteRun, type SuiteRun } from "../suite/runs";
import { addPack, cleanRefs, packCommits, verifyPack } from "./commits";
import { flawIn } from "./inspection";
import {
  packFiles,
  PARCEL_VERSION,
  readParcel,
  sealParcel,
  unpackFiles,
  type Parcel,
  type SharedComparison,
} from "./parcel";
import { saveExport } from "./saving";
import { scrubber, scrubberFor, scrubFiles, type Scrub } from "./scrub";

/** Returns a warning for each comparison that had to leave work behind. */
export async function exportBundle(
  project: Project,
  experimentIds: readonly string[],
  path: string,
  suite?: SuiteRun,
): Promise<string[]> {
  const comparisons: SharedComparison[] = [];
  for (const id of experimentIds) comparisons.push(await share(project, id));
  const { requires, pack } = await packCommits(project.repository, tipsOf(comparisons));
  const sealed = await sealParcel({
    schemaVersion: PARCEL_VERSION,
    suite: suite && redactValue(suite, scrubber()),
    comparisons,
    requires,
    pack: pack.toString("base64"),
  });
  await saveExport(path, sealed);
  return comparisons.flatMap((shared) =>
    omissionsIn(shared).map((omission) => `${shared.experimentId}: ${omission}`),
  );
}

export interface Imported {
  experimentIds: string[];
  suite?: SuiteRun;
}

/** Runs nothing, and writes nothing until all is checked. What is already here stays as it is. */
export async function importBundle(project: Project, path: string): Promise<Imported> {
  const { repository, store } = project;
  const { comparisons, suite, requires, ...parcel } = await openParcel(path);
  const present = await listComparisons(store);
  const fresh = comparisons.filter(({ experimentId }) => !present.includes(experimentId));
  for (const shared of comparisons) {
    if (!fresh.includes(shared)) await refuseOtherEvidence(project, shared);
  }
  const isNewSuite = suite && (await isNewSuiteRun(store, suite));

  if (fresh.length > 0) {
    const pack = Buffer.from(parcel.pack, "base64");
    await verifyPack(repository, { requires, pack, tips: tipsOf(fresh) });
    await addPack(repository, pack);
  }
  for (const shared of fresh) await install(project, shared);
  if (isNewSuite) await saveSuiteRun(store, suite);
  return { experimentIds: comparisons.map(({ experimentId }) => experimentId), suite };
}

/** Only reads. */
export async function suiteOfBundle(path: string): Promise<SuiteRun | undefined> {
  return (await openParcel(path)).suite;
}

async function share(project: Project, experimentId: string): Promise<SharedComparison> {
  const { repository, store } = project;
  const comparison = await readComparison(store, experimentId);
  if (stateOf(comparison) === "running") {
    throw new InputError(`${experimentId} is still running. Wait for it, or cancel it first.`);
  }
  const scrub = await scrubberFor(project, comparison);
  const pack = async (folder: string, index: string) => {
    const files = await readBundle(folder, "evidence", LIMITS.sharedBytes);
    files.delete(index);
    return packFiles(scrubFiles(files, scrub));
  };
  const locks = [];
  for (const digest of [comparison.lockDigest].concat(comparison.graderDigest ?? [])) {
    locks.push({ digest, files: await pack(await openLock(store, digest), "lock.json") });
  }
  const refs = await listRefs(repository, refPrefixesOf(experimentId));
  return {
    experimentId,
    events: portable(await readEvents(store, experimentId), scrub),
    files: await pack(experimentFolder(store, experimentId), "events.jsonl"),
    locks,
    refs: await cleanRefs(repository, refs, scrub),
  };
}

async function openParcel(path: string): Promise<Parcel> {
  const parcel = await readParcel(path);
  const flaw = flawIn(parcel);
  if (flaw) throw new InputError(`The bundle ${path} is not valid: ${flaw}. Export it again.`);
  return parcel;
}

/** The comparison appears last, so an import that is cut short can be repeated. */
async function install({ repository, store }: Project, shared: SharedComparison): Promise<void> {
  const digests = new Map<string, string>();
  for (const { digest, files } of shared.locks) {
    digests.set(digest, await writeLock(store, unpackFiles(files)));
  }
  const here = (digest: string) => digests.get(digest) ?? digest;
  const events = shared.events.map(withoutFolders).map((event): LogEvent => {
    switch (event.type) {
      case "locked":
        return { ...event, lockDigest: here(event.lockDigest), imported: true };
      case "regraded":
        return { ...event, digest: here(event.digest) };
      case "started":
        return { ...event, warnings: [...new Set([...event.warnings, ...omissionsIn(shared)])] };
      default:
        return event;
    }
  });
  const log = textFile(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  await updateRefs(repository, shared.refs);
  const files = unpackFiles(shared.files).set("events.jsonl", log);
  await publish(store, experimentFolder(store, shared.experimentId), files);
}

/** A bundle that is older than the evidence here, and agrees with it, is no conflict. */
async function refuseOtherEvidence(project: Project, shared: SharedComparison): Promise<void> {
  const { experimentId } = shared;
  const local = await readEvents(project.store, experimentId);
  const scrub = await scrubberFor(project, foldLog(local));
  const setOnImport = { lockDigest: "", digest: "", imported: true, warnings: [] };
  const [ours, theirs] = [local.slice(0, shared.events.length), shared.events].map((events) =>
    digestOfValue(portable(events, scrub).map((event) => ({ ...event, ...setOnImport }))),
  );
  if (ours === theirs) return;
  throw new InputError(
    `This repository already has ${experimentId}, with other evidence. Nothing was imported. ` +
      `To take the bundle's, delete the one that is here first.`,
  );
}

async function isNewSuiteRun(store: Store, suite: SuiteRun): Promise<boolean> {
  if (!(await listSuiteRuns(store)).includes(suite.runId)) return true;
  const local = await readSuiteRun(store, suite.runId);
  const [ours, theirs] = [local, suite].map(({ tasks }) => tasks.map((task) => task.experimentId));
  if (isDeepStrictEqual(ours, theirs)) return false;
  throw new InputError(
    `This repository already has another suite run ${suite.runId}. Nothing was imported.`,
  );
}

async function readEvents(store: Store, experimentId: string): Promise<LogEvent[]> {
  const path = logPath(store, experimentId);
  const reader = lineReader(path);
  const events: LogEvent[] = [];
  for (let lines = await reader.next(); lines.length > 0; lines = await reader.next()) {
    events.push(...lines.map((line) => parseEvent(line, path)));
  }
  return events;
}

function portable(events: LogEvent[], scrub: Scrub): LogEvent[] {
  return redactValue(events.map(withoutFolders), scrub);
}

/** Recovery acts on these paths, which mean nothing on another machine. */
function withoutFolders(event: LogEvent): LogEvent {
  if (event.type === "workspace-ready") return { ...event, root: "", handle: "" };
  return event.type === "trial-finished" ? { ...event, keptAt: undefined } : event;
}

function omissionsIn({ events, refs }: SharedComparison): string[] {
  const carried = new Set(Object.values(refs));
  const count = events.filter(
    (event) => event.type === "result-saved" && !carried.has(event.result.commit),
  ).length;
  const cause = "since it or the uncommitted work below it holds a secret or a home path";
  return count > 0
    ? [`The bundle leaves out the commit of ${countOf(count, "trial")}, ${cause}.`]
    : [];
}

function tipsOf(comparisons: SharedComparison[]): string[] {
  return comparisons.flatMap(({ refs }) => Object.values(refs));
}
