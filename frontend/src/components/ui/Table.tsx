import { ArrowDown, ArrowUp } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import "./table.css";

export interface Column<Item> {
  name: string;
  cell: (item: Item) => ReactNode;
  /** Figures and buttons line up at the end of their column. */
  end?: boolean;
  /** The name is read aloud but not shown. */
  unnamed?: boolean;
  /** Makes the heading a button. `direction` is given while the rows are in this column's order. */
  sorting?: { onSort: () => void; direction?: "ascending" | "descending" };
}

export interface TableProps<Item> {
  label: string;
  columns: Column<Item>[];
  items: readonly Item[];
  keyOf: (item: Item) => string | number;
  /** A shortcut for the mouse. Each row must also hold a control that does the same. */
  onPick?: (item: Item) => void;
  isPicked?: (item: Item) => boolean;
  /** In a narrow window each row becomes a block of labelled cells, instead of scrolling sideways. */
  stacks?: boolean;
}

function classOf<Item>({ end, unnamed }: Column<Item>): string {
  return `${end ? "end" : ""} ${unnamed ? "unnamed" : ""}`;
}

function Heading<Item>({ column: { name, unnamed, sorting } }: { column: Column<Item> }) {
  if (!sorting) return <span className={unnamed ? "screen-reader-only" : undefined}>{name}</span>;
  return (
    <button type="button" onClick={sorting.onSort}>
      {name}
      {sorting.direction === "ascending" && <ArrowUp />}
      {sorting.direction === "descending" && <ArrowDown />}
    </button>
  );
}

function Head<Item>({ columns }: Pick<TableProps<Item>, "columns">) {
  return (
    <thead>
      <tr>
        {columns.map((column) => (
          <th key={column.name} scope="col" className={classOf(column)} aria-sort={column.sorting?.direction}>
            <Heading column={column} />
          </th>
        ))}
      </tr>
    </thead>
  );
}

function Row<Item>({ item, columns, onPick, isPicked }: TableProps<Item> & { item: Item }) {
  const pick = ({ target, currentTarget }: MouseEvent) => {
    // React also hands a row the clicks in a dialog that one of its buttons opened.
    const inside = currentTarget.contains(target as Element);
    if (inside && !(target as Element).closest("a, button, input")) onPick?.(item);
  };
  return (
    <tr className={isPicked?.(item) ? "picked" : undefined} onClick={pick}>
      {columns.map((column) => (
        <td key={column.name} className={classOf(column)} data-name={column.name}>
          {column.cell(item)}
        </td>
      ))}
    </tr>
  );
}

export function Table<Item>(props: TableProps<Item>) {
  const { label, columns, items, keyOf, onPick, stacks } = props;
  return (
    <div className={stacks ? "table-frame stacks" : "table-frame"}>
      <table className={onPick ? "table pickable" : "table"} aria-label={label}>
        <Head columns={columns} />
        <tbody>
          {items.map((item) => (
            <Row key={keyOf(item)} item={item} {...props} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
