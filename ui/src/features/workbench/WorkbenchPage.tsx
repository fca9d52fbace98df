import { Button, Group, Loader, NativeSelect, SegmentedControl, Text, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate, useSearch } from "@tanstack/react-router";
import { Link2, SquareTerminal } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { CopyBlock } from "@/components/Copy";
import { Dialog } from "@/components/dialogs";
import { usePageTitle } from "@/components/Page";
import { Panes } from "@/components/Panes";
import { useSentence } from "@/components/Sentence";
import { SqlEditor, type Editor, type Problem } from "@/components/SqlEditor";
import { Empty, Loaded } from "@/components/states";
import { UrlInput } from "@/components/UrlInput";
import classes from "@/features/lineage/lineage.module.css";

import { keepDraft, linkTo, loadDraft } from "./draft";
import { DraftGraph } from "./DraftGraph";
import { ExampleButton } from "./ExampleButton";
import { Problems, remarksOf } from "./Problems";
import { DIALECTS } from "./routes";

const from = "/workbench";

export function WorkbenchPage() {
  const { t } = useTranslation(["workbench", "common"]);
  usePageTitle(t("common:nav.workbench"));
  const { dialect, schema, script } = useSearch({ from });
  const navigate = useNavigate({ from });
  const editor = useRef<Editor>(null);
  const [text, setText] = useState(loadDraft);
  const [draft] = useDebouncedValue(text, 250);
  const isScript = script || draft.startsWith("#!");
  const isEmpty = !draft.trim();
  const hasFragment = useLocation({ select: ({ hash }) => !!hash });
  useEffect(() => keepDraft(text), [text]);
  useEffect(() => {
    if (hasFragment) void navigate({ search: true, replace: true });
  }, [hasFragment, navigate]);

  const request = { [isScript ? "script" : "sql"]: draft, dialect, default_schema: schema };
  const query = useQuery({
    queryKey: ["draft", request],
    queryFn: ({ signal }) => body(api.POST("/api/v1/analyze", { body: request, signal })),
    placeholderData: keepPreviousData,
    enabled: !isEmpty,
    gcTime: 0,
  });
  const analysis = isEmpty || query.error ? undefined : query.data;
  const say = useSentence();
  const problems = useMemo(
    () =>
      remarksOf(analysis).map((remark): Problem => ({
        ...remark,
        message: say(remark.message),
        severity: "severity" in remark ? remark.severity : "warning",
      })),
    [analysis, say],
  );
  const reveal = (place: Problem["place"]): void => editor.current?.reveal(place);

  const writing = (
    <Panes
      orientation="vertical"
      share={62}
      first={
        <SqlEditor
          ref={editor}
          label={t("paste")}
          initial={text}
          problems={problems}
          onChange={setText}
        />
      }
      second={
        <Problems
          analysis={analysis}
          sql={isScript || isEmpty ? undefined : draft}
          onReveal={reveal}
        />
      }
    />
  );
  const lineage = isEmpty ? (
    <Empty icon={SquareTerminal} title={t("start")} hint={t("startHint")}>
      <ExampleButton onPick={(sql) => editor.current?.replace(sql)} />
    </Empty>
  ) : (
    <Loaded query={query}>
      {(analysis) => <DraftGraph analysis={analysis} onReveal={reveal} />}
    </Loaded>
  );
  return (
    <div className={classes.tab} aria-busy={query.isFetching}>
      <Toolbar text={text} isScript={isScript} isLoading={query.isFetching} />
      <Panes orientation="horizontal" share={44} first={writing} second={lineage} />
    </div>
  );
}

function Toolbar({
  text,
  isScript,
  isLoading,
}: {
  text: string;
  isScript: boolean;
  isLoading: boolean;
}) {
  const { t } = useTranslation(["workbench", "common"]);
  const { dialect = "hive", schema } = useSearch({ from });
  const navigate = useNavigate({ from });
  const change = (patch: object, replace = false): void =>
    void navigate({ search: (old) => ({ ...old, ...patch }), replace });
  const [isSharing, setSharing] = useState(false);
  return (
    <Group className={classes.toolbar} gap="8px 12px">
      <Title order={1} size={17} mr="sm">
        {t("common:nav.workbench")}
      </Title>
      <SegmentedControl
        size="xs"
        aria-label={t("language")}
        value={isScript ? "script" : "sql"}
        data={[
          { value: "sql", label: "SQL" },
          { value: "script", label: t("script") },
        ]}
        onChange={(value) => change({ script: value === "script" || undefined })}
      />
      <NativeSelect
        size="xs"
        aria-label={t("dialect")}
        value={dialect}
        data={[...DIALECTS]}
        onChange={(event) => change({ dialect: event.currentTarget.value })}
      />
      <Group gap={6} component="label" fz="xs">
        {t("schema")}
        <UrlInput
          size="xs"
          w={130}
          placeholder="default"
          value={schema}
          onChange={(schema) => change({ schema }, true)}
        />
      </Group>
      <Group gap="sm" ml="auto">
        {isLoading && <Loader size={14} role="status" aria-label={t("common:loading")} />}
        <Text size="xs" c="dimmed">
          {t("private")}
        </Text>
        <Button
          variant="default"
          size="xs"
          leftSection={<Link2 size={14} />}
          onClick={() => setSharing(true)}
        >
          {t("share")}
        </Button>
      </Group>
      {isSharing && (
        <Dialog title={t("share")} size="lg" onClose={() => setSharing(false)}>
          <Text mb="sm">{t("shareHint")}</Text>
          <CopyBlock value={linkTo(text)} />
        </Dialog>
      )}
    </Group>
  );
}
