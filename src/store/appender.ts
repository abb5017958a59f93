import { closeSync, fstatSync, mkdirSync, openSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export interface Appender {
  append(value: object): void;
  close(): void;
}

/**
 * Appends JSON lines. Each is with the system before `append` returns, so a killed host loses
 * none, and a write that fails halfway, as on a full disk, leaves no part of a line behind.
 */
export function openAppender(path: string): Appender {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "a");
  return {
    append(value) {
      const { size } = fstatSync(file);
      try {
        writeFileSync(file, `${JSON.stringify(value)}\n`);
      } catch (error) {
        truncateSync(path, size);
        throw error;
      }
    },
    close: () => closeSync(file),
  };
}
