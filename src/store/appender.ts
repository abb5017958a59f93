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
  let { size } = fstatSync(file);
  return {
    append(value) {
      const line = Buffer.from(`${JSON.stringify(value)}\n`);
      try {
        writeFileSync(file, line);
      } catch (error) {
        truncateSync(path, size);
        throw error;
      }
      size += line.length;
    },
    close: () => closeSync(file),
  };
}
