import { Button, Group, Paper, Stack, Text, TextInput, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { Columns3, FolderInput, Search, Spline, Table2, Workflow } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { summaryQuery } from "@/api/queries";
import { CopyBlock } from "@/components/Copy";
import { PageBody, Section, usePageTitle } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";

import { Coverage, jobCount, Layers, RecentChanges, Reports } from "./cards";
import classes from "./home.module.css";
import { Incidents } from "./Incidents";

export function HomePage() {
  const { t } = useTranslation();
  usePageTitle(t("nav.home"));
  const can = useCan();
  const query = useQuery({
    ...summaryQuery,
    // An empty server shows its first jobs as they arrive.
    refetchInterval: ({ state }) => state.data?.projects.length === 0 && 3000,
  });
  return (
    <PageBody>
      <Hero />
      <Loaded query={query}>
        {(summary) =>
          summary.datasets || summary.projects.length ? (
            <>
              <Figures summary={summary} />
              <Incidents />
              {summary.layers.length > 0 && <Layers layers={summary.layers} />}
              <div className={`tiles ${classes.cards}`}>
                <Coverage jobs={summary.jobs} />
                <Reports
                  source={summary.sources.find(({ name }) => name === "default")?.name}
                  layer={summary.layers.at(-1)?.name}
                />
                {can("audit") && <RecentChanges />}
              </div>
            </>
          ) : (
            <FirstSteps />
          )
        }
      </Loaded>
    </PageBody>
  );
}

function Hero() {
  const { t } = useTranslation(["home", "catalog"]);
  const navigate = useNavigate();
  const [q, setQ] = useState("");
  return (
    <div className={classes.hero}>
      <Title order={1} size={26}>
        {t("title")}
      </Title>
      <Text c="dimmed" mt={4} mb="md">
        {t("subtitle")}
      </Text>
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          void navigate({ to: "/catalog", search: { q: q || undefined } });
        }}
      >
        <Group gap="xs" maw={640} mx="auto" wrap="nowrap">
          <TextInput
            flex={1}
            size="md"
            type="search"
            aria-label={t("catalog:search")}
            placeholder={t("catalog:placeholder")}
            leftSection={<Search size={17} />}
            value={q}
            onChange={(event) => setQ(event.currentTarget.value)}
          />
          <Button type="submit" size="md">
            {t("catalog:search")}
          </Button>
        </Group>
      </form>
    </div>
  );
}

function Figures({ summary }: { summary: Schemas["Summary"] }) {
  const { t } = useTranslation(["home", "common"]);

  const figures = [
    { label: t("datasets"), count: summary.datasets, icon: Table2 },
    { label: t("columns"), count: summary.columns, icon: Columns3 },
    { label: t("common:nav.jobs"), count: jobCount(summary.jobs), icon: Workflow },
    { label: t("edges"), count: summary.column_edges, icon: Spline },
  ];
  return (
    <div className="tiles">
      {figures.map(({ label, count, icon: Icon }) => (
        <Paper key={label} withBorder p="md">
          <Group wrap="nowrap">
            <div className={classes.figureIcon}>
              <Icon size={20} />
            </div>
            <div>
              <Text fz={22} fw={650} lh={1.15}>
                {t("common:number", { count })}
              </Text>
              <Text c="dimmed" size="xs">
                {label}
              </Text>
            </div>
          </Group>
        </Paper>
      ))}
    </div>
  );
}

function FirstSteps() {
  const { t } = useTranslation("home");
  const can = useCan();
  const command = `export CATCHMENT_URL=${location.origin}\nexport CATCHMENT_TOKEN=…\ncatchment ingest path/to/warehouse`;
  return (
    <Section>
      <Empty icon={FolderInput} title={t("empty")} hint={t("emptyHint")}>
        <Stack w={480} maw="100%" align="center">
          <CopyBlock value={command} />
          {can("administer") && (
            <Button component={Link} to="/settings/tokens">
              {t("getToken")}
            </Button>
          )}
        </Stack>
      </Empty>
    </Section>
  );
}
