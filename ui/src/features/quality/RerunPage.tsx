import { TextInput } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { daysAgo } from "@/app/params";
import { lines } from "@/components/Form";
import { Empty } from "@/components/states";

import { ColumnsInput, TableInput } from "./inputs";
import { QualityFrame } from "./QualityFrame";
import { Question } from "./Question";
import { RerunPlan } from "./RerunPlan";

const path = "/quality/rerun";

export function RerunPage() {
  const { t } = useTranslation("quality");
  const search = useSearch({ from: path });
  const { table, from } = search;
  return (
    <QualityFrame tab="rerun">
      <Fault key={JSON.stringify(search)} />
      {table && from ? (
        <RerunPlan fault={{ ...search, table, from }} />
      ) : (
        <Empty icon={RotateCcw} title={t("rerun.ask")} hint={t("rerun.askHint")} />
      )}
    </QualityFrame>
  );
}

function Fault() {
  const { t } = useTranslation("quality");
  const search = useSearch({ from: path });
  const navigate = useNavigate({ from: path });
  const [table, setTable] = useState(search.table ?? "");
  return (
    <Question
      label={t("rerun.plan")}
      ask={(value) =>
        void navigate({
          search: {
            table: value("table"),
            columns: lines(value("columns") ?? ""),
            from: value("from"),
            to: value("to"),
            until: value("until"),
          },
        })
      }
    >
      <TableInput
        name="table"
        label={t("rerun.table")}
        flex="2 1 220px"
        value={table}
        onChange={setTable}
      />
      <ColumnsInput
        name="columns"
        label={t("rerun.columns")}
        flex="2 1 220px"
        table={table}
        defaultValue={search.columns}
      />
      <TextInput
        name="from"
        type="date"
        label={t("rerun.from")}
        required
        defaultValue={search.from ?? daysAgo(1)}
      />
      <TextInput name="to" type="date" label={t("rerun.to")} defaultValue={search.to} />
      <TextInput
        name="until"
        type="date"
        label={t("rerun.until")}
        defaultValue={search.until ?? daysAgo(1)}
      />
    </Question>
  );
}
