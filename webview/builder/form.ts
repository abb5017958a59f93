// While it is typed, a draft holds blanks and half-written numbers that the host must not get.
import type { Draft } from "../../src/evidence/draft";

export interface FormProps {
  form: Draft;
  change: (changes: Partial<Draft>) => void;
}

export function tidy(form: Draft): Draft {
  const { grading } = form;
  const checks = grading.checks
    .filter(({ command }) => command.trim())
    .map((check) => ({ ...check, junit: filled(check.junit) }));
  const expectedFiles = lines(form.expectedFiles);
  return {
    ...form,
    setup: filled(form.setup),
    copy: lines(form.copy),
    maxCostUsd: hasBadCap(form) ? undefined : form.maxCostUsd,
    expectedFiles: expectedFiles.length > 0 ? expectedFiles : undefined,
    grading: {
      ...grading,
      checks,
      protect: lines(grading.protect),
      unprotect: lines(grading.unprotect),
      hidden: filled(grading.hidden),
    },
  };
}

export function hasBadCap({ maxCostUsd }: Draft): boolean {
  return maxCostUsd !== undefined && !(Number.isFinite(maxCostUsd) && maxCostUsd > 0);
}

export function without<Item>(items: Item[], index: number): Item[] {
  return items.filter((_, at) => at !== index);
}

function filled(text = ""): string | undefined {
  return text.trim() || undefined;
}

function lines(texts: string[] = []): string[] {
  return texts.flatMap((text) => filled(text) ?? []);
}
