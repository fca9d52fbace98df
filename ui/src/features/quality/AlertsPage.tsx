import { Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { BellOff } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { Tag, Time } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { useSentence } from "@/components/Sentence";
import { Empty } from "@/components/states";

import { severityColor } from "./parts";
import { QualityFrame } from "./QualityFrame";
import { Webhooks } from "./Webhooks";

type Alert = Schemas["AlertWithDeliveries"];
const DELIVERY_COLORS = { waiting: "var(--warn)", sent: "var(--good)", given_up: "var(--bad)" };

export function AlertsPage() {
  const { t } = useTranslation("quality");
  const can = useCan();
  const say = useSentence();
  const query = usePages<Schemas["AlertList"]>(["alerts"], (before) =>
    body(api.GET("/api/v1/quality/alerts", { params: { query: { before, limit: 30 } } })),
  );
  const kind = ({ kind, severity }: Alert) => (
    <Tag color={kind === "resolved" ? "var(--good)" : severityColor(severity)}>
      {t(`alert.${kind}`)}
    </Tag>
  );
  const message = ({ incident, title, text }: Alert) => (
    <>
      {incident ? (
        <Link to="/quality/incidents/$id" params={{ id: String(incident) }} className="link">
          {say(title)}
        </Link>
      ) : (
        say(title)
      )}
      <Text size="xs" c="dimmed" lineClamp={4} title={say(text)} style={{ whiteSpace: "pre-line" }}>
        {say(text)}
      </Text>
    </>
  );
  const sending = ({ deliveries }: Alert) =>
    deliveries.length ? (
      deliveries.map(({ webhook, error, attempts, ...delivery }) => {
        const state = delivery.state as keyof typeof DELIVERY_COLORS;
        return (
          <div key={webhook}>
            {webhook} <Tag color={DELIVERY_COLORS[state]}>{t(`alert.${state}`)}</Tag>
            {error && state !== "sent" && (
              <Text size="xs" c="dimmed">
                {t("alert.attempt", { attempts, error: say(error) })}
              </Text>
            )}
          </div>
        );
      })
    ) : (
      <Text size="sm" c="dimmed">
        {t("alert.nowhere")}
      </Text>
    );
  return (
    <QualityFrame tab="alerts">
      {can("administer") && <Webhooks />}
      <Section flush title={t("tab.alerts")}>
        <PagedTable
          query={query}
          rows={(page) => page.alerts}
          fields={[
            { title: t("alert.kind"), cell: kind, width: 110 },
            { title: t("alert.message"), cell: message },
            { title: t("alert.sentTo"), cell: sending, width: "22%" },
            { title: t("time"), cell: ({ time }) => <Time value={time} />, width: 190 },
          ]}
          empty={<Empty icon={BellOff} title={t("alert.none")} hint={t("hint.alerts")} />}
        />
      </Section>
    </QualityFrame>
  );
}
