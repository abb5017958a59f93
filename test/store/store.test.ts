import { appendFileSync, existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { textFile } from "../../src/platform/bundle";
import { lineReader, readLineAt } from "../../src/platform/lines";
import { isInside, isPortable } from "../../src/platform/paths";
import { writeLock } from "../../src/store/locks";
import { abandonedClaims, claim } from "../../src/store/owners";
import { newExperimentId, storeOf } from "../../src/store/store";
import { folderWith } from "../support/repository";

test("a lock that fails its verification never becomes visible", async () => {
  const store = storeOf(folderWith());
  const files = new Map([["a.txt", textFile("a")]]);
  await expect(writeLock(store, files, () => Promise.reject(new Error("no")))).rejects.toThrow(
    "no",
  );
  expect([existsSync(join(store.root, "locks")), readdirSync(join(store.root, "staging"))]).toEqual(
    [false, []],
  );
});

test("equal content gives one lock, whoever writes it first", async () => {
  const store = storeOf(folderWith());
  const entries = ["a", "b"].map((name) => [name, textFile(name)] as const);
  const digests = await Promise.all(
    [entries, entries.toReversed(), entries.slice(1)].map((files) =>
      writeLock(store, new Map(files)),
    ),
  );
  expect(digests.map((digest) => digest === digests[0])).toEqual([true, true, false]);
  expect(readdirSync(join(store.root, "locks"))).toHaveLength(2);
});

test("one of many claims wins, and an unfinished one hands its scratch folder on", async () => {
  const store = storeOf(folderWith());
  const claims = await Promise.allSettled([1, 2, 3].map(() => claim(store, "x")));
  const won = claims.filter(({ status }) => status === "fulfilled");
  expect([won.length, await abandonedClaims(store)]).toEqual([1, []]);

  await won[0].value.setScratch("somewhere");
  await won[0].value.release({ unfinished: true });
  expect(await abandonedClaims(store)).toEqual(["x"]);
  expect((await claim(store, "x")).leftover).toBe("somewhere");
});

test("ids sort by time", () => {
  const ids = [0, 1, 35, 36, 999, 1000, 86_400_000].map((ms) => newExperimentId(new Date(ms)));
  expect(ids.toSorted()).toEqual(ids);
});

test("a growing file gives each whole line once, wherever its writes were cut", async () => {
  const lines = fc.array(
    fc.oneof(fc.string({ unit: "grapheme" }), fc.constant("é".repeat(200_000))),
    { maxLength: 6 },
  );
  const property = fc.asyncProperty(
    lines,
    fc.array(fc.nat(500_000), { maxLength: 4 }),
    async (texts, cuts) => {
      const path = join(folderWith(), "log");
      const bytes = Buffer.from(texts.map((text) => `${text}\n`).join(""));
      const reader = lineReader(path);
      const seen = [];
      let written = 0;
      for (const cut of [...cuts.toSorted((a, b) => a - b), Infinity]) {
        appendFileSync(path, bytes.subarray(written, (written = cut)));
        for (let batch; (batch = await reader.next()).length > 0;) seen.push(...batch);
      }
      expect(seen.map((line) => line.bytes.toString())).toEqual(texts);
      const again = seen.map(({ offset, bytes: { length } }) =>
        readLineAt(path, { offset, length }),
      );
      expect(await Promise.all(again)).toEqual(texts);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a portable path never leads out of its folder", () => {
  const piece = fc.constantFrom("..", ".", "", "a", "..a", "/", "//", "\\", "C:", " ", "\0");
  const path = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
  const folder = resolve("/base/folder");
  fc.assert(
    fc.property(path, (text) => !isPortable(text) || isInside(folder, resolve(folder, text))),
    { seed: 1, numRuns: 5000 },
  );
  expect(["..a/b", "./a", "a/../b"].map(isPortable)).toEqual([true, true, false]);
  expect(isInside(folder, `${folder}-2`)).toBe(false);
});
