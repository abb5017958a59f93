// The file that travels between colleagues, which people know as a bundle: one JSON document, gzipped.
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { Type, type Static } from "@sinclair/typebox";
import { LIMITS } from "../evidence/limits";
import { LogEntry, LogStamp } from "../evidence/log";
import { Digest, Id } from "../evidence/shapes";
import type { Bundle } from "../platform/bundle";
import { checked, readBytes, refuseLargerThan } from "../platform/documents";
import { hasCode, InputError, messageOf } from "../platform/errors";
import { SuiteRun } from "../suite/runs";

export const PARCEL_VERSION = "forkpoint-bundle.v1";

export const ObjectId = Type.String({ pattern: "^([0-9a-f]{40}|[0-9a-f]{64})$" });

const PackedFiles = Type.Array(
  Type.Object({ path: Type.String(), base64: Type.String(), executable: Type.Boolean() }),
);
type PackedFiles = Static<typeof PackedFiles>;

const SharedComparison = Type.Object({
  experimentId: Id,
  events: Type.Array(Type.Intersect([LogStamp, LogEntry]), { minItems: 1 }),
  /** The rest of the comparison's folder. */
  files: PackedFiles,
  /** By the digest that the events give. Scrubbing may have changed the files since. */
  locks: Type.Array(Type.Object({ digest: Digest, files: PackedFiles })),
  refs: Type.Record(Type.String(), ObjectId),
});
export type SharedComparison = Static<typeof SharedComparison>;

const Parcel = Type.Object({
  schemaVersion: Type.Literal(PARCEL_VERSION),
  suite: Type.Optional(SuiteRun),
  comparisons: Type.Array(SharedComparison),
  /** The repository's own commits that the pack builds on. */
  requires: Type.Array(ObjectId),
  /** A git pack, in base64. */
  pack: Type.String(),
});
export type Parcel = Static<typeof Parcel>;

export async function sealParcel(parcel: Parcel): Promise<Buffer> {
  const files = parcel.comparisons.flatMap(({ files, locks }) => [
    ...files,
    ...locks.flatMap((lock) => lock.files),
  ]);
  const size = files.reduce((total, { base64 }) => total + base64.length, parcel.pack.length);
  refuseLargerThan(LIMITS.sharedBytes, size, "The bundle, unpacked,");
  return promisify(gzip)(JSON.stringify(checked(Parcel, parcel, "The scrubbed evidence")));
}

export async function readParcel(path: string): Promise<Parcel> {
  const bytes = await readBytes(path, "bundle", LIMITS.sharedBytes);
  let value: unknown;
  try {
    const json = await promisify(gunzip)(bytes, { maxOutputLength: LIMITS.sharedBytes });
    value = JSON.parse(json.toString());
  } catch (error) {
    throw new InputError(
      hasCode(error, "ERR_BUFFER_TOO_LARGE")
        ? `The bundle ${path} unpacks to more than ${LIMITS.sharedBytes / 2 ** 20} MiB, the limit.`
        : `${path} is no Forkpoint bundle, or is damaged (${messageOf(error)}). ` +
            "Make one with `forkpoint export ID --format bundle`.",
    );
  }
  return checked(Parcel, value, `The bundle ${path}`);
}

export function packFiles(files: Bundle): PackedFiles {
  return [...files].map(([path, { content, executable = false }]) => ({
    path,
    base64: Buffer.from(content).toString("base64"),
    executable,
  }));
}

export function unpackFiles(files: PackedFiles): Bundle {
  return new Map(
    files.map(({ path, base64, executable }) => [
      path,
      { content: Buffer.from(base64, "base64"), executable },
    ]),
  );
}
