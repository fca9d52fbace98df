import { ActionIcon, NativeSelect, Text, TextInput, Tooltip } from "@mantine/core";
import { PenLine } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { useCan } from "@/api/permissions";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { Form } from "@/components/Form";

import type { GraphEdge } from "./graph";

/** The project whose jobs are the edges that people drew. */
const DRAWN = "drawn";

/** Adds an edge that no job shows, such as a copy made by hand. */
export function DrawEdge({ centre }: { centre: string }) {
  const { t } = useTranslation(["lineage", "common"]);
  const can = useCan();
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  if (!can("edit")) return null;

  async function draw(value: (name: string) => string): Promise<void> {
    const other = value("other").trim();
    const [from, to] = value("side") === "upstream" ? [other, centre] : [centre, other];
    await body(api.PUT("/api/v1/edges", { body: { from, to, note: value("note").trim() } }));
    close();
  }

  return (
    <>
      <Tooltip label={t("draw.title")}>
        <ActionIcon
          variant="default"
          size={30}
          aria-label={t("draw.title")}
          onClick={() => setOpen(true)}
        >
          <PenLine size={15} />
        </ActionIcon>
      </Tooltip>
      {isOpen && (
        <Dialog title={t("draw.title")} onClose={close}>
          <Form label={t("common:add")} submit={draw} onCancel={close}>
            <Text size="sm" c="dimmed">
              {t("draw.hint")}
            </Text>
            <NativeSelect
              name="side"
              label={centre}
              data={(["upstream", "downstream"] as const).map((value) => ({
                value,
                label: t(`draw.${value}`),
              }))}
            />
            <TextInput
              name="other"
              label={t("draw.other")}
              autoComplete="off"
              required
              data-autofocus
            />
            <TextInput name="note" label={t("draw.note")} autoComplete="off" />
          </Form>
        </Dialog>
      )}
    </>
  );
}

export function EraseEdge({ edge: { id, from, to, hops } }: { edge: GraphEdge }) {
  const { t } = useTranslation("lineage");
  const can = useCan();
  return (
    can("edit") &&
    hops.some(({ job }) => job.project === DRAWN) && (
      <DestroyButton
        label={t("draw.erase")}
        subject={id}
        warning={t("draw.eraseWarning")}
        destroy={() => body(api.DELETE("/api/v1/edges", { params: { query: { from, to } } }))}
      />
    )
  );
}
