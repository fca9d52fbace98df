import { MultiSelect } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { glossaryQuery, termQuery } from "@/api/queries";
import { AS_LINES } from "@/components/Form";

/** Chooses terms for a form, as `terms`. The server searches them. */
export function TermsInput({ initial = [] }: { initial?: string[] }) {
  const { t } = useTranslation("glossary");
  const [ids, setIds] = useState(initial);
  const [typed, setTyped] = useState("");
  const [q] = useDebouncedValue(typed, 150);
  const found = useQuery({
    ...glossaryQuery({ q: q || undefined, limit: 30 }),
    placeholderData: keepPreviousData,
  });
  const chosen = useQueries({ queries: ids.map(termQuery) }).flatMap(({ data }) => data ?? []);
  const names = new Map(
    [...(found.data?.terms ?? []), ...chosen].map(({ id, name }) => [id, name ?? id]),
  );
  return (
    <MultiSelect
      name="terms"
      size="xs"
      label={t("terms")}
      searchable
      hidePickedOptions
      nothingFoundMessage={t("nothing")}
      data={[...names].map(([value, label]) => ({ value, label }))}
      filter={({ options }) => options}
      searchValue={typed}
      onSearchChange={setTyped}
      value={ids}
      onChange={setIds}
      {...AS_LINES}
    />
  );
}
