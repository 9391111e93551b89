// Hazards, each with its chain of causes and its fix; and why a value is uniform or not.

import type { Cause, Hazard, Uniformity } from "../api/types";
import { type PaneProps, PlaceLink } from "../panes/links";
import { Link } from "../ui/controls";
import { usePaged } from "../ui/paged";
import { applyFix } from "./fix";

const FIRST_HAZARDS = 20;

export function Hazards({ playground, hazards, canFix }: PaneProps & { hazards: Hazard[]; canFix: boolean }) {
  const [listed, more] = usePaged(hazards, FIRST_HAZARDS);
  if (hazards.length === 0) return null;
  return (
    <>
      <ul aria-label="Hazards">
        {listed.map((hazard) => (
          <li class="finding">
            <span class="label hazard" title="It compiles and validates, and may still misbehave on some GPU">
              hazard
            </span>
            <HazardBody playground={playground} hazard={hazard} canFix={canFix} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function HazardBody({ playground, hazard, canFix }: PaneProps & { hazard: Hazard; canFix: boolean }) {
  const { code, message, place, causes, advice, fix } = hazard;
  return (
    <div class="finding-body">
      <p class="message">
        <PlaceLink playground={playground} place={place} /> {message}
      </p>
      <p class="facts">
        {fix && canFix && (
          <button class="fix" onClick={() => applyFix(playground, fix)}>
            {fix.title}
          </button>
        )}
        <HazardInstruction playground={playground} hazard={hazard} />
        <span class="mono">{code}</span>
      </p>
      <dl class="reasons">
        {causes.length > 0 && (
          <>
            <dt>Why</dt>
            <dd>
              <Causes playground={playground} causes={causes} />
            </dd>
          </>
        )}
        <dt>Fix</dt>
        <dd>{advice}</dd>
      </dl>
    </div>
  );
}

function HazardInstruction({ playground, hazard: { instruction, place } }: PaneProps & { hazard: Hazard }) {
  const lastStage = playground.result.peek()?.trace?.summary.stages.at(-1)?.name;
  if (instruction === null) return null;
  return <Link onClick={() => playground.showInstruction(instruction, place, lastStage)}>instruction</Link>;
}

function Causes({ playground, causes }: PaneProps & { causes: Cause[] }) {
  return (
    <ol class="causes">
      {causes.map(({ message, place }) => (
        <li>
          {message} <PlaceLink playground={playground} place={place} />
        </li>
      ))}
    </ol>
  );
}

export function UniformityNote({ playground, uniformity }: PaneProps & { uniformity: Uniformity }) {
  return (
    <div class="uniformity" data-level={uniformity.level}>
      <p>{uniformity.summary}</p>
      {uniformity.causes.length > 0 && <Causes playground={playground} causes={uniformity.causes} />}
    </div>
  );
}
