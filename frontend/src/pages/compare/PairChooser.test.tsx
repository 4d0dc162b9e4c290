import { fireEvent, render, screen } from "@testing-library/react";
import type { Comparison, Pair, Result } from "@/api/comparisons";
import { Providers } from "@/app/Providers";
import { PairChooser } from "./PairChooser";

test("a second choice keeps the first, though the address does not have that yet", () => {
  const pairs = [0, 1, 2].flatMap((first) =>
    [1, 2, 3].slice(first).map((second) => ({ first, second }) as Pair),
  );
  const found = { comparison: { policies: ["a", "b", "c", "d"] } as Comparison, result: { pairs } as Result };
  const picked: number[] = [];
  render(<PairChooser {...found} pair={pairs[0] as Pair} onPick={(index) => picked.push(index)} />, {
    wrapper: Providers,
  });

  const [one, other] = screen.getAllByRole("combobox") as [HTMLElement, HTMLElement];
  fireEvent.change(one, { target: { value: "2" } });
  fireEvent.change(other, { target: { value: "3" } });

  expect(pairs[picked.at(-1) ?? 0]).toEqual({ first: 2, second: 3 });
});
