import { describe, expect, test } from "vitest";
import { attributionOf, describeLane, treatmentOf } from "../../src/evidence/attribution";
import { comparabilityOf, roleOf } from "../../src/evidence/comparability";
import { evaluateObservedLane } from "../../src/evidence/observed";
import { comparisonOf, definitionWith, digestOf, finished, lane, reference } from "./comparisons";

const base = lane("baseline");
const like = (changes) => ({ ...base, id: "candidate", ...changes });
const edited = { revisionId: "new", harnessLabel: "my edit" };

describe("axes", () => {
  test.each([
    [{ model: "b" }, { mode: "attributable", axis: "model" }, "Model · baseline vs b"],
    [{ model: undefined }, { axis: "model" }, "Model · baseline vs default model"],
    [edited, { axis: "harness" }, "Instructions · the repository's vs my edit"],
    [
      { options: { mode: "plan" } },
      { axis: "runtime-profile" },
      "Options · default options vs mode=plan",
    ],
    [
      { profile: "qoder-minimal-v1" },
      { axis: "runtime-profile" },
      "Profile · acp-v1-stdio vs minimal",
    ],
    [{ harnessId: "equal-bytes" }, { reason: "no-axis-moved", movedAxes: [] }, "Nothing differs"],
    [
      { ...edited, model: "b" },
      { mode: "descriptive", reason: "multi-axis", movedAxes: ["harness", "model"] },
      "Instructions · the repository's vs my edit; Model · baseline vs b",
    ],
  ])("a candidate with %j", (changes, attribution, treatment) => {
    const definition = definitionWith({ lanes: [base, like(changes)] });
    expect(attributionOf(definition, ["baseline", "candidate"])).toMatchObject(attribution);
    expect(treatmentOf(definition, ["baseline", "candidate"])).toBe(treatment);
  });

  test("the order in which options were written moves nothing", () => {
    const lanes = [{ ...base, options: { a: "1", b: "2" } }, like({ options: { b: "2", a: "1" } })];
    expect(attributionOf(definitionWith({ lanes }), ["baseline", "candidate"]).movedAxes).toEqual(
      [],
    );
  });

  test.each([
    [["baseline", "candidate", "third"], "receipt", "lane-count"],
    [["reference", "candidate"], "receipt", "lane-count"],
    [["reference", "baseline", "candidate"], "other", "observed-lane-not-matched"],
  ])("%j under the receipt %s is descriptive for %s", (ids, receipt, reason) => {
    const definition = definitionWith({
      lanes: [reference(), base, lane("candidate"), lane("third")],
    });
    expect(attributionOf(definition, ids, receipt)).toMatchObject({ reason, movedAxes: ["model"] });
  });

  test("a run is described by what sets it apart", () => {
    expect(describeLane(definitionWith({ lanes: [base, like(edited)] }), "candidate")).toBe(
      "my edit",
    );
  });
});

describe("a recorded run", () => {
  const unverified = { digest: digestOf("a"), completeness: { kind: "unverified", reason: "?" } };
  const facts = ["harnessId", "revisionId", "profile", "model", "promptHash", "environmentReceipt"];

  test.each([
    [[], reference(), {}],
    [["startCheckpointDigest"], reference({ startCheckpointDigest: undefined }), {}],
    [["sessionContext"], reference({ gaps: ["Two turns came before."] }), {}],
    [["checkpointCompleteness"], reference(), { checkpoint: unverified }],
    ...facts.flatMap((fact) =>
      [undefined, "other"].map((value) => [[fact], reference({}, { [fact]: value }), {}]),
    ),
  ])("is missing %j", (missing, observed, changes) => {
    expect(evaluateObservedLane(definitionWith(changes), observed, "receipt")).toEqual({
      laneId: "reference",
      matched: missing.length === 0,
      missing,
    });
  });
});

describe("comparability", () => {
  const beside = (observed) => ({ lanes: [{ ...observed, id: "candidate" }, base] });

  test.each([
    ["Controlled", /differ only in the model/, {}],
    ["Partial", /With 1 trial of each/, { trials: 1 }],
    ["Partial", /No check/, { grader: undefined }],
    ["Partial", /run-to-run variation/, { lanes: [base, like({})] }],
    ["Incomparable", /no single cause/, { lanes: [base, lane("candidate", edited)] }],
    [
      "Observational",
      /checkpoint unknown/,
      beside(reference({ startCheckpointDigest: undefined })),
    ],
    ["Incomparable", /different request/, beside(reference({}, { promptHash: digestOf("f") }))],
  ])("is %s, with the limit %s", (level, limit, options) => {
    expect(comparabilityOf(comparisonOf({}, options), "baseline", "candidate")).toEqual({
      level,
      limit: expect.stringMatching(limit),
    });
  });

  test("once a comparison has ended, it goes by the trials that were judged", () => {
    const comparison = finished(comparisonOf({ baseline: "PPPPP", candidate: "EEPPP" }));
    expect(comparabilityOf(comparison, "baseline", "candidate").limit).toMatch(/not judged/);
  });

  test("a third fresh run has a role of its own until it is focused", () => {
    const definition = definitionWith({
      lanes: [reference(), base, lane("candidate"), lane("third")],
    });
    const roles = (focus?) => definition.lanes.map(({ id }) => roleOf(definition, id, focus));
    expect(roles()).toEqual(["Reference", "Baseline", "Candidate", "Alternative"]);
    expect(roles(["third", "baseline"])).toEqual([
      "Reference",
      "Candidate",
      "Alternative",
      "Baseline",
    ]);
  });
});
