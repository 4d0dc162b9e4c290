import { useState } from "react";
import type { Found, Pair } from "@/api/comparisons";
import { Select } from "@/components/ui/Select";
import { useCompareMessages } from "@/i18n/compare";
import { letterOf } from "./Contender";
import { pairIndexOf } from "./useChoice";

interface PairChooserProps extends Found {
  pair: Pair;
  onPick: (index: number) => void;
}

/** Reaches any pair, where there are too many to list. */
export function PairChooser({ comparison: { policies }, result, pair, onPick }: PairChooserProps) {
  const t = useCompareMessages().leaderboard;
  // The address changes a moment after a choice, so a second choice must not build on `pair`.
  const [[one, other], setChosen] = useState<[number, number]>([pair.first, pair.second]);
  const choose = (first: number, second: number) => {
    // To choose what the other box holds is to swap the two.
    setChosen(first === second ? [other, one] : [first, second]);
    if (first !== second) onPick(pairIndexOf(result, first, second));
  };
  const list = { options: [...policies.keys()], nameOf: (it: number) => `${letterOf(it)} · ${policies[it]}` };
  return (
    <div className="row card-note">
      <Select {...list} label={t.one} value={one} onChange={(index) => choose(index, other)} />
      <Select {...list} label={t.other} value={other} onChange={(index) => choose(one, index)} />
    </div>
  );
}
