// The answer first, then how the trials fell, then where the two chosen trials differ.
import { stateOf } from "../../../src/evidence/comparison";
import type { Scene } from "../runs";
import { ChangedFiles } from "./changed-files";
import { ChecksGrid } from "./checks-grid";
import { FirstDivergence } from "./first-divergence";
import { PassRates } from "./pass-rates";
import { TrialDots } from "./trial-dots";
import { Verdicts } from "./verdicts";
import "./summary.css";

export function SummaryView({ scene }: { scene: Scene }) {
  const hasStarted = stateOf(scene.comparison) !== "locked";
  return (
    <div class="sheet">
      <Verdicts scene={scene} />
      {hasStarted && (
        <>
          <div class="side-by-side">
            <PassRates scene={scene} />
            <ChecksGrid scene={scene} />
          </div>
          <TrialDots scene={scene} />
          <FirstDivergence runs={scene.runs} />
          <ChangedFiles runs={scene.runs} />
        </>
      )}
    </div>
  );
}
