import { useState } from "react";
import { useMessages } from "@/i18n/language";
import { Button } from "./Button";
import { Table, type TableProps } from "./Table";

const FIRST_ROWS = 20;

/** A table that may have hundreds of rows. It shows the first few until all are asked for. */
export function LongTable<Item>({ items, ...rest }: TableProps<Item>) {
  const t = useMessages().common;
  const [whole, setWhole] = useState(false);
  return (
    <>
      <Table items={whole ? items : items.slice(0, FIRST_ROWS)} {...rest} />
      {items.length > FIRST_ROWS && (
        <div className="table-more">
          <Button className="compact" onClick={() => setWhole(!whole)}>
            {whole ? t.showFirst(FIRST_ROWS) : t.showAll(items.length)}
          </Button>
        </div>
      )}
    </>
  );
}
