import {
  Autocomplete,
  Checkbox,
  NativeSelect,
  TagsInput,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { AS_LINES } from "@/components/Form";

import { ColumnsInput, MONO, TableInput, useColumns } from "./inputs";
import classes from "./quality.module.css";
import { kindOf, type Setting } from "./ruleForm";

const FORMATS = ["iso", "compact", "epoch_seconds", "epoch_milliseconds"] as const;
const NUMBERS = ["phone", "id_card"] as const;
const TYPES = ["string", "int", "bigint", "number", "boolean", "date", "timestamp"];

interface Props {
  setting: Setting;
  table: string;
  initial: unknown;
}

/** The inputs for one setting of a check. `readRule` reads them back. */
export function CheckInputs({ setting, table, initial }: Props) {
  const { t } = useTranslation("quality");
  const columns = useColumns(table).map(({ name }) => name);
  const field = { name: `check.${setting}`, label: t(`setting.${setting}`) };
  const one = { ...field, defaultValue: String(initial ?? "") };
  const many = {
    ...field,
    className: classes.wide,
    defaultValue: [initial ?? []].flat().map(String),
  };
  switch (kindOf(setting)) {
    case "columns":
      return <ColumnsInput {...many} table={table} />;
    case "column":
      return <Autocomplete {...one} data={columns} limit={50} required />;
    case "values":
      return <TagsInput {...many} {...AS_LINES} description={t("editor.valuesHint")} />;
    case "sql": {
      const isQuery = setting === "query";
      return (
        <Textarea
          {...one}
          className={classes.wide}
          styles={MONO}
          spellCheck={false}
          rows={isQuery ? 5 : 1}
          required={isQuery}
          resize="vertical"
        />
      );
    }
    case "regex":
      return <TextInput {...one} styles={MONO} required />;
    case "bound":
      return <TextInput {...one} />;
    case "number":
      return <TextInput {...one} type="number" min={0} step="any" />;
    case "flag":
      return <Checkbox {...field} className={classes.wide} defaultChecked={!!initial} />;
    case "choice": {
      const choices = (setting === "holds" ? NUMBERS : FORMATS).map((value) => ({
        value,
        label: t(`choice.${value}`),
      }));
      const unset = setting === "holds" ? [] : [{ value: "", label: t("editor.byType") }];
      return <NativeSelect {...one} data={[...unset, ...choices]} />;
    }
    case "reference":
      return <ReferenceInputs initial={initial as Schemas["QualityReference"] | undefined} />;
    case "types":
      return <TypeInputs table={table} initial={(initial ?? {}) as Record<string, string>} />;
  }
}

function ReferenceInputs({ initial }: { initial?: Schemas["QualityReference"] }) {
  const { t } = useTranslation("quality");
  const [table, setTable] = useState(initial?.table ?? "");
  return (
    <>
      <TableInput
        name="reference.table"
        label={t("setting.reference")}
        value={table}
        onChange={setTable}
      />
      <TextInput
        name="reference.partition"
        label={t("editor.referencePartition")}
        styles={MONO}
        defaultValue={initial?.partition ?? ""}
      />
      <ColumnsInput
        name="reference.columns"
        label={t("editor.referenceColumns")}
        description={t("editor.referenceColumnsHint")}
        className={classes.wide}
        table={table}
        defaultValue={initial?.columns}
      />
    </>
  );
}

function TypeInputs({ table, initial }: { table: string; initial: Record<string, string> }) {
  const { t } = useTranslation("quality");
  const [columns, setColumns] = useState(Object.keys(initial));
  return (
    <>
      <ColumnsInput
        name="check.types"
        label={t("setting.columns")}
        className={classes.wide}
        table={table}
        value={columns}
        onChange={setColumns}
      />
      {columns.map((column) => (
        <NativeSelect
          key={column}
          name={`type.${column}`}
          label={column}
          data={TYPES}
          defaultValue={initial[column]}
        />
      ))}
    </>
  );
}
