import {
  Autocomplete,
  TagsInput,
  type AutocompleteProps,
  type TagsInputProps,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";

import { assetQuery, searchQuery } from "@/api/queries";
import { AS_LINES } from "@/components/Form";

export const MONO = { input: { fontFamily: "var(--mono)", fontSize: 12.5 } };

/** The columns of a table whose name is being typed. */
export function useColumns(table: string) {
  const [name] = useDebouncedValue(table.trim(), 300);
  return useQuery({ ...assetQuery(name), enabled: /\../.test(name) }).data?.columns ?? [];
}

export function TableInput(props: AutocompleteProps & { value: string }) {
  const [q] = useDebouncedValue(props.value, 150);
  const hits = useQuery(searchQuery({ q, limit: 30 })).data?.hits ?? [];
  const tables = hits.filter(({ schema }) => schema).map(({ dataset }) => dataset);
  return (
    <Autocomplete
      required
      placeholder="schema.table"
      data={[...new Set(tables)]}
      // The server has matched them, by their comments too.
      filter={({ options }) => options.slice(0, 8)}
      {...props}
    />
  );
}

export function ColumnsInput({ table, ...props }: TagsInputProps & { table: string }) {
  const names = useColumns(table).map(({ name }) => name);
  return <TagsInput data={names} limit={50} splitChars={[",", "，"]} {...AS_LINES} {...props} />;
}
