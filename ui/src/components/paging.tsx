import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { DataTable, type Field } from "./Page";
import { Loaded, LoadMore } from "./states";

/** A list that the server gives page by page. Each page's `next` asks for the one after it. */
export function usePages<Page extends { next?: unknown }>(
  key: unknown[],
  fetchPage: (cursor: NonNullable<Page["next"]> | undefined) => Promise<Page>,
) {
  return useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam }) => fetchPage(pageParam as NonNullable<Page["next"]> | undefined),
    initialPageParam: undefined as unknown,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
}

interface Props<Page extends { next?: unknown }, Row> {
  query: ReturnType<typeof usePages<Page>>;
  rows: (page: Page) => Row[];
  fields: Field<Row>[];
  /** Shown when there are no rows. The server may send an empty page before others. */
  empty: ReactNode;
}

export function PagedTable<Page extends { next?: unknown }, Row>({
  query,
  rows,
  fields,
  empty,
}: Props<Page, Row>) {
  const all = query.data?.pages.flatMap(rows) ?? [];
  return (
    <>
      <Loaded query={query}>
        {() =>
          all.length ? <DataTable rows={all} fields={fields} /> : !query.hasNextPage && empty
        }
      </Loaded>
      <LoadMore query={query} />
    </>
  );
}
