import { realpath } from "node:fs/promises";
import { isAbsolute, join, relative, sep, win32 } from "node:path";
import { ifPresent, InputError } from "./errors";

/**
 * Resolves a path that a document gives relative to its own folder. It must exist, work on every
 * system and stay inside that folder, links included. `field` names it in errors.
 */
export async function resolvePortable(
  folder: string,
  path: string,
  field: string,
): Promise<string> {
  if (!isPortable(path)) {
    throw new InputError(
      `${field} is "${path}". Give a relative path with forward slashes and no "..".`,
    );
  }
  const target = await ifPresent(realpath(join(folder, path)));
  if (!target) throw new InputError(`${field} names ${join(folder, path)}, which does not exist.`);
  if (!isInside(await realpath(folder), target)) {
    throw new InputError(`${field} is "${path}", a link that leads out of ${folder}. Copy it in.`);
  }
  return target;
}

export function isPortable(path: string): boolean {
  const hasRoot = win32.parse(path).root !== "";
  return path !== "" && !hasRoot && !/[\\\0]/.test(path) && !path.split("/").includes("..");
}

/** Whether `path` is `folder` or lies below it, by their names alone. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** `path` relative to `folder` with forward slashes, or undefined if it lies outside. */
export function portableWithin(folder: string, path: string): string | undefined {
  return isInside(folder, path) ? relative(folder, path).replaceAll(sep, "/") : undefined;
}

/** Whether a portable path is one of `places`, or lies below one. */
export function liesAtAny(places: Iterable<string>, path: string): boolean {
  for (const place of places) {
    if (path === place || path.startsWith(place.endsWith("/") ? place : `${place}/`)) return true;
  }
  return false;
}
