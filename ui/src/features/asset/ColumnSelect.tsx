import { Select } from "@mantine/core";
import { Columns3 } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { matches } from "@/components/matches";

interface Props {
  asset: Schemas["Asset"];
  label: string;
  value: string | undefined;
  onChange: (column: string | undefined) => void;
}

/** Chooses one of a table's columns, by its name or its comment. */
export function ColumnSelect({ asset, label, value, onChange }: Props) {
  const { t } = useTranslation("lineage");
  const comments = useMemo(
    () => new Map(asset.columns.map(({ name, comment }) => [name, comment])),
    [asset],
  );
  const names = useMemo(() => [...comments.keys()], [comments]);
  return (
    <Select
      size="xs"
      w={236}
      searchable
      clearable
      allowDeselect={false}
      aria-label={label}
      placeholder={label}
      leftSection={<Columns3 size={14} />}
      clearButtonProps={{ "aria-label": t("clearColumn"), "aria-hidden": false, tabIndex: 0 }}
      comboboxProps={{ width: 360, position: "bottom-start", shadow: "md", keepMounted: false }}
      withScrollArea={false}
      styles={{ dropdown: { maxHeight: 320, overflowY: "auto" } }}
      nothingFoundMessage={t("noColumn")}
      data={names}
      value={value ?? null}
      onChange={(column) => onChange(column ?? undefined)}
      filter={({ options, search }) =>
        options
          .filter(
            (option) =>
              "value" in option && matches(search, option.value, comments.get(option.value)),
          )
          .slice(0, 100)
      }
      renderOption={({ option }) => (
        <span className="option">
          {option.value} <small>{comments.get(option.value)}</small>
        </span>
      )}
    />
  );
}
