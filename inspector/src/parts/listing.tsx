import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";

import { count } from "../format";

/** More rows are found by the filter. */
const maxRows = 200;

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  isNumber?: boolean;
}

/** A titled table with a filter. The first cell of each row is its link. */
export function Listing<Row>(props: {
  title: string;
  rows: Row[];
  columns: Column<Row>[];
  linkOf: (row: Row) => string;
  /** What the filter looks in. */
  textOf: (row: Row) => string;
}): JSX.Element {
  const { title, rows, columns } = props;
  const filter = useSignal("");
  const wanted = filter.value.trim().toLowerCase();
  const found = rows.filter((row) => props.textOf(row).toLowerCase().includes(wanted));
  const classOf = (column: Column<Row>): string => (column.isNumber ? "number" : "");
  return (
    <section class="listing">
      <header>
        <h1>{title}</h1>
        <span class="badge">{count(rows.length)}</span>
        <span class="spacer" />
        <input
          type="search"
          aria-label={`Filter ${title.toLowerCase()}`}
          placeholder="Filter"
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
      </header>
      <table aria-label={title}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" class={classOf(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {found.slice(0, maxRows).map((row) => (
            <tr key={props.linkOf(row)}>
              {columns.map((column, index) => (
                <td key={column.title} class={classOf(column)}>
                  {index ? column.cell(row) : <a href={props.linkOf(row)}>{column.cell(row)}</a>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {found.length === 0 && <p class="faint">Nothing matches the filter.</p>}
      {found.length > maxRows && (
        <p class="faint">
          These are {maxRows} of {count(found.length)}. Filter to find the others.
        </p>
      )}
    </section>
  );
}
