import { ChartLine } from "lucide-react";
import { AXES, type CurveChoice, FIGURES, type VariantCurve } from "@/api/experiments";
import { PENS } from "@/components/chart/overlay";
import { OverlayChart } from "@/components/chart/OverlayChart";
import { Loaded } from "@/components/layout/Loaded";
import { Card } from "@/components/ui/Card";
import { Placeholder } from "@/components/ui/Placeholder";
import { Segmented } from "@/components/ui/Segmented";
import { Select } from "@/components/ui/Select";
import { useChoices } from "@/hooks/useChoices";
import { useCurves } from "@/hooks/useExperiments";
import { type ExperimentMessages, useExperimentMessages } from "@/i18n/experiments";
import { useHistoryMessages } from "@/i18n/history";
import { pensOf, sharedUntil, tracesOf } from "./bundles";
import { titleOf } from "./variants";
import type { VariantsProps } from "./VariantsCard";

const DRAWINGS = ["mean", "seeds"] as const;
const SECONDS = { hours: 3600, minutes: 60, seconds: 1 };
/** The axis has whole ticks only, so a unit is used once there are this many of it. */
const FEWEST_UNITS = 5;

function useView() {
  const { read, write } = useChoices();
  const choice: CurveChoice = { figure: read("figure", FIGURES), against: read("against", AXES) };
  return { choice, drawing: read("lines", DRAWINGS), isWhole: read("whole", ["", "1"]) === "1", write };
}

type View = ReturnType<typeof useView>;

function axisOf(against: CurveChoice["against"], curves: VariantCurve[], { curves: t }: ExperimentMessages) {
  if (against !== "seconds") return { across: t.axes[against], unit: 1 };
  const longest = Math.max(...curves.map(({ x }) => x.at(-1) ?? 0));
  const name =
    (["hours", "minutes"] as const).find((one) => longest >= FEWEST_UNITS * SECONDS[one]) ?? "seconds";
  return { across: t.units[name], unit: SECONDS[name] };
}

function Switches({ choice: { figure, against }, drawing, write }: View) {
  const t = useExperimentMessages().curves;
  const { metrics } = useHistoryMessages();
  const figures = { options: FIGURES, value: figure, nameOf: (one: string) => metrics[one] ?? one };
  const axes = { options: AXES, value: against, nameOf: (one: typeof against) => t.axes[one] };
  const drawings = { options: DRAWINGS, value: drawing, nameOf: (one: typeof drawing) => t.drawings[one] };
  return (
    <div className="row">
      <Select label={t.figure} {...figures} onChange={(one) => write({ figure: one })} />
      <Segmented label={t.against} {...axes} onChange={(one) => write({ against: one })} />
      <Segmented label={t.drawing} {...drawings} onChange={(one) => write({ lines: one })} />
    </div>
  );
}

function Footnote({ view, count, canSkip }: { view: View; count: number; canSkip: boolean }) {
  const t = useExperimentMessages().curves;
  return (
    <div className="row spread small">
      <p className="muted">
        {t.help} {view.drawing === "mean" && t.band} {count > PENS && t.faint(PENS)}
      </p>
      {canSkip && (
        <label className="check">
          <input
            type="checkbox"
            checked={!view.isWhole}
            onChange={() => view.write({ whole: view.isWhole ? null : "1" })}
          />
          {t.skip}
        </label>
      )}
    </div>
  );
}

function Chart({ curves, view, order, picked }: VariantsProps & { curves: VariantCurve[]; view: View }) {
  const t = useExperimentMessages();
  const { metrics } = useHistoryMessages();
  const { figure, against } = view.choice;
  if (curves.length === 0) return <Placeholder icon={ChartLine} title={t.curves.none} />;
  const names = new Map(order.variants.map((variant) => [variant.number, titleOf(variant, t)]));
  const drawn = new Set(curves.map(({ variant }) => variant));
  const pens = pensOf(
    [...names.keys()].filter((number) => drawn.has(number)),
    picked?.number,
  );
  const [fork, { across, unit }] = [sharedUntil(curves), axisOf(against, curves, t)];
  const bundles = curves.map((curve) => {
    const id = curve.variant;
    return {
      id,
      name: names.get(id) ?? curve.label,
      pen: pens.get(id),
      ...tracesOf(curve, view.isWhole ? 0 : fork, unit),
    };
  });
  const series = { metric: metrics[figure] ?? figure, share: figure === "coverage" || figure === "win_rate" };
  return (
    <>
      <OverlayChart bundles={bundles} series={series} across={across} singly={view.drawing === "seeds"} />
      <Footnote view={view} count={curves.length} canSkip={fork > 0} />
    </>
  );
}

export function CurvesCard(props: VariantsProps) {
  const t = useExperimentMessages().curves;
  const view = useView();
  const query = useCurves(props.experiment.number, view.choice);
  return (
    <Card title={t.title} aside={<Switches {...view} />}>
      <div className="stack tight experiment-curves">
        <Loaded query={query}>{(curves) => <Chart {...props} curves={curves} view={view} />}</Loaded>
      </div>
    </Card>
  );
}
