import { Button, Stack, Text, TextInput } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { Play } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { daysAgo } from "@/app/params";
import { Dialog } from "@/components/dialogs";
import { Form } from "@/components/Form";

import { Tally } from "./Tally";

/** Runs these rules, or those of these tables. With neither, it runs all. */
export function RunButton(scope: Pick<Schemas["QualityRunRequest"], "rules" | "tables">) {
  const { t } = useTranslation(["quality", "common"]);
  const [shown, setShown] = useState<"form" | Schemas["QualityRun"]>();
  const close = (): void => setShown(undefined);
  const label = t(scope.rules ? "run.one" : "run.all");
  if (!useCan()("edit")) return null;

  async function run(value: (name: string) => string): Promise<void> {
    const request = { ...scope, date: value("date"), wait_seconds: 10 };
    setShown(await body(api.POST("/api/v1/quality/runs", { body: request })));
  }

  return (
    <>
      <Button
        variant="default"
        fw={500}
        leftSection={<Play size={14} />}
        onClick={() => setShown("form")}
      >
        {label}
      </Button>
      {shown && (
        <Dialog title={label} onClose={close}>
          {shown === "form" ? (
            <Form label={t("run.start")} submit={run} onCancel={close}>
              <TextInput
                name="date"
                type="date"
                label={t("day")}
                description={t("run.dayHint")}
                required
                defaultValue={daysAgo(1)}
              />
            </Form>
          ) : (
            <Stack align="start">
              <div role="status">
                {shown.state === "done" ? <Tally run={shown} /> : <Text>{t("run.goesOn")}</Text>}
              </div>
              <Link to="/quality/runs" className="link" onClick={close}>
                {t("run.seeAll")}
              </Link>
              <Button ml="auto" autoFocus onClick={close}>
                {t("run.done")}
              </Button>
            </Stack>
          )}
        </Dialog>
      )}
    </>
  );
}
