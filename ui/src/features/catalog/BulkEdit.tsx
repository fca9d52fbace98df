import { Alert, Checkbox, Group, NativeSelect, Text } from "@mantine/core";
import { useSearch } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { Dialog } from "@/components/dialogs";
import { DownloadButton } from "@/components/DownloadButton";
import { FileInput } from "@/components/FileInput";
import { Form } from "@/components/Form";
import { ImportButton } from "@/components/ImportButton";

/** Descriptions, owners and tags go out to a spreadsheet, and come back edited. */
export function BulkEdit() {
  const { t } = useTranslation("catalog");
  const can = useCan();
  const { source, schema, layer, kind, ...others } = useSearch({ from: "/catalog" });
  return (
    <Group gap="xs">
      {/* The export knows only these four filters, and must hold what the page lists. */}
      <DownloadButton
        disabled={Object.values(others).some(Boolean)}
        label={t("export")}
        name="catalog.csv"
        fetchFile={() =>
          body(
            api.GET("/api/v1/catalog.csv", {
              params: { query: { source, schema, layer, kind } },
              parseAs: "blob",
            }),
          )
        }
      />
      {can("edit") && <ImportButton label={t("import")} dialog={ImportDialog} />}
    </Group>
  );
}

function ImportDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation("catalog");
  const input = useRef<HTMLInputElement>(null);
  const [result, setResult] = useState<Schemas["CatalogImport"]>();

  async function send(value: (name: string) => string): Promise<void> {
    const query = { encoding: value("encoding") || undefined, overwrite: !!value("overwrite") };
    const request = api.POST("/api/v1/catalog.csv", {
      params: { query },
      headers: { "Content-Type": "text/csv" },
      // The file's bytes go as they are: only the server knows their encoding.
      body: "",
      bodySerializer: () => input.current?.files?.[0],
    });
    setResult(await body(request));
  }

  return (
    <Dialog title={t("import")} onClose={onClose}>
      {!result ? (
        <Form label={t("import")} submit={send} onCancel={onClose}>
          <Text size="sm">{t("importHint")}</Text>
          <FileInput ref={input} accept=".csv,text/csv" />
          <NativeSelect
            name="encoding"
            label={t("encoding")}
            data={[
              { value: "", label: "UTF-8" },
              { value: "gbk", label: "GBK" },
            ]}
          />
          <Checkbox name="overwrite" label={t("overwrite")} />
        </Form>
      ) : (
        <Alert variant="default">
          {t("imported", { count: result.rows })}
          {!!result.ignored_columns?.length && (
            <div>{t("ignored", { names: result.ignored_columns.join(", ") })}</div>
          )}
        </Alert>
      )}
    </Dialog>
  );
}
