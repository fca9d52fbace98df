import { Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import type { QueryOf } from "@/api/queries";
import { RowButton } from "@/components/buttons";
import { Dialog } from "@/components/dialogs";
import { Facts } from "@/components/Facts";
import { DatasetLink, Time } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty, Loaded } from "@/components/states";
import { TextDiff } from "@/components/TextDiff";
import { useShown } from "@/components/useShown";

import { ActionTag } from "./ActionTag";

interface Props {
  title?: string;
  filters: QueryOf<"/api/v1/audit">;
  /** The sequence number of the event whose details are shown. */
  opened?: number;
  onOpen: (sequence: number | undefined) => void;
}

export function Events({ title, filters, opened, onOpen }: Props) {
  const { t } = useTranslation(["audit", "common"]);
  const query = usePages<Schemas["AuditPage"]>(["audit", filters], (before) =>
    body(api.GET("/api/v1/audit", { params: { query: { ...filters, before, limit: 50 } } })),
  );
  return (
    <Section title={title} flush>
      <PagedTable
        query={query}
        rows={(page) => page.events}
        fields={[
          { title: t("time"), cell: (event) => <Time value={event.time} />, width: 190 },
          { title: t("actor"), cell: (event) => event.actor },
          { title: t("action"), cell: (event) => <ActionTag action={event.action} /> },
          {
            title: t("subject"),
            cell: ({ subject }) => (
              <span className="mono path" title={subject}>
                <bdi>{subject}</bdi>
              </span>
            ),
            width: "42%",
          },
          { title: t("revision"), cell: (event) => event.revision, width: 80 },
          {
            title: t("common:field.actions"),
            width: 90,
            cell: (event) => (
              <RowButton ml={-8} label={t("details")} onClick={() => onOpen(event.sequence)} />
            ),
          },
        ]}
        empty={<Empty title={t("nothing")} hint={t("nothingHint")} />}
      />
      {opened !== undefined && <EventDialog sequence={opened} onClose={() => onOpen(undefined)} />}
    </Section>
  );
}

function EventDialog({ sequence, onClose }: { sequence: number; onClose: () => void }) {
  const { t } = useTranslation(["audit", "common"]);
  const query = useQuery({
    queryKey: ["audit event", sequence],
    queryFn: () =>
      body(api.GET("/api/v1/audit", { params: { query: { before: sequence + 1, limit: 1 } } })),
  });
  return (
    <Dialog title={t("event", { sequence })} size="xl" onClose={onClose}>
      <Loaded query={query}>
        {({ events: [event] }) =>
          event?.sequence === sequence ? (
            <EventDetails event={event} />
          ) : (
            <Empty title={t("common:error.notFound")} />
          )
        }
      </Loaded>
    </Dialog>
  );
}

const asText = (value: unknown): string =>
  value == null ? "" : `${JSON.stringify(value, null, 2)}\n`;

function EventDetails({ event }: { event: Schemas["AuditEvent"] }) {
  const { t } = useTranslation("audit");
  const [assets, more] = useShown(event.assets, 10);
  return (
    <Stack>
      <Facts
        facts={[
          [t("action"), <ActionTag action={event.action} />],
          [t("subject"), event.subject],
          [t("actor"), event.actor],
          [t("time"), <Time value={event.time} />],
          [t("revision"), event.revision],
          [
            t("assets"),
            assets.length > 0 && (
              <>
                {assets.map((name) => (
                  <div key={name}>
                    <DatasetLink name={name} />
                  </div>
                ))}
                {more}
              </>
            ),
          ],
          [t("hash"), <span className="mono">{event.hash}</span>],
        ]}
      />
      <Text fw={600}>{t("change")}</Text>
      <Paper withBorder style={{ overflow: "hidden" }}>
        <TextDiff
          name={event.subject}
          before={asText(event.before)}
          after={asText(event.after)}
          same={t("noValues")}
        />
      </Paper>
    </Stack>
  );
}
