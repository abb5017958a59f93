// Which files each of the two chosen trials changed, each a click away from its diff.
import { useState } from "preact/hooks";
import { IconButton, LinkButton } from "../../controls";
import { Section } from "../parts";
import { compareWork, hasWork, openChanges, PatchLink } from "../patches";
import { nameOf, SIDES, type Run, type Runs } from "../runs";
import { useTrace } from "../traces";
import { useView } from "../view";

const FIRST_FILES = 30;

export function ChangedFiles({ runs }: { runs: Runs }) {
  const [{ resource }, change] = useView();
  const [showsAll, setShowsAll] = useState(false);
  const changed = { left: useChangedFiles(runs.left), right: useChangedFiles(runs.right) };
  const files = [...new Set([...changed.left, ...changed.right])].sort();
  const worked = SIDES.filter((side) => hasWork(runs[side]));
  if (worked.length === 0) return null;
  const versus = `${runs.left.role} against ${runs.right.role}`;
  const canCompare = worked.length === 2 && files.length > 0;
  return (
    <Section
      title="Files changed"
      actions={canCompare && <LinkButton onClick={() => compareWork(runs)}>{versus}</LinkButton>}
    >
      {files.length === 0 ? (
        <p class="muted">No file has changed.</p>
      ) : (
        <div class="overflow">
          <table class="files">
            <thead>
              <tr>
                <th>File</th>
                {SIDES.map((side) => (
                  <th key={side}>
                    {nameOf(runs[side])}{" "}
                    {hasWork(runs[side]) && (
                      <IconButton
                        icon="diff-multiple"
                        label={`Open all of the ${runs[side].role}'s changes`}
                        onClick={() => openChanges(runs[side])}
                      />
                    )}
                  </th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {files.slice(0, showsAll ? undefined : FIRST_FILES).map((file) => (
                <tr
                  key={file}
                  aria-current={file === resource}
                  onClick={() => change({ resource: file, selection: undefined })}
                >
                  <th scope="row">
                    <code>{file}</code>
                  </th>
                  {SIDES.map((side) => (
                    <td key={side}>
                      {runs[side].attempt ? (
                        <PatchLink file={file} run={runs[side]} />
                      ) : (
                        <span class="muted">{changed[side].includes(file) ? "edited" : "–"}</span>
                      )}
                    </td>
                  ))}
                  <td>
                    {canCompare && (
                      <IconButton
                        icon="git-compare"
                        label={`${versus} in ${file}`}
                        onClick={() => compareWork(runs, file)}
                      />
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {!showsAll && files.length > FIRST_FILES && (
        <LinkButton onClick={() => setShowsAll(true)}>Show all {files.length} files</LinkButton>
      )}
    </Section>
  );
}

/** A running trial and a Reference have no result, so their calls tell what they changed. */
function useChangedFiles({ attempt, traceId }: Run): string[] {
  const { calls } = useTrace(traceId);
  if (attempt?.result) return attempt.result.changes.map(({ path }) => path);
  const edits = calls.filter(({ status, outside }) => status === "completed" && !outside);
  return edits.flatMap(({ editedPaths }) => editedPaths);
}
