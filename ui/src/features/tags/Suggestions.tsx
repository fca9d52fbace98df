import { Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { RowButton } from "@/components/buttons";
import { DatasetLink, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Sentence } from "@/components/Sentence";
import { Empty, Refusal } from "@/components/states";

import { TagsFrame } from "./TagsFrame";

type Suggestion = Schemas["Suggestion"];

export function Suggestions() {
  const { t } = useTranslation(["tags", "common"]);
  const can = useCan();
  const query = usePages<Schemas["SuggestionList"]>(["suggestions"], (after) =>
    body(api.GET("/api/v1/suggestions", { params: { query: { after } } })),
  );
  const listed = query.data?.pages.flatMap((page) => page.suggestions) ?? [];
  const judging = useMutation({
    mutationFn: ([verdict, all]: ["accept" | "dismiss", Suggestion[]]) =>
      body(
        api.POST("/api/v1/suggestions", {
          body: { [verdict]: all.map(({ asset, tag }) => ({ asset, tag })) },
        }),
      ),
  });
  const verdicts = (suggestion: Suggestion) =>
    can("edit") && (
      <Group gap={4} wrap="nowrap" ml={-8}>
        {(["accept", "dismiss"] as const).map((verdict) => (
          <RowButton
            key={verdict}
            label={t(verdict)}
            subject={suggestion.asset}
            disabled={judging.isPending || query.isFetching}
            onClick={() => judging.mutate([verdict, [suggestion]])}
          />
        ))}
      </Group>
    );
  const acceptAll = can("edit") && listed.length > 1 && (
    <Button
      variant="default"
      loading={judging.isPending}
      onClick={() => judging.mutate(["accept", listed])}
    >
      {t("acceptAll", { count: listed.length })}
    </Button>
  );
  return (
    <TagsFrame description={t("suggestionsHint")} actions={acceptAll}>
      <Refusal error={judging.error} />
      <Section flush>
        <PagedTable
          query={query}
          rows={(page) => page.suggestions}
          fields={[
            {
              title: t("common:kind.column"),
              cell: ({ asset, fields, comment }) => (
                <>
                  <DatasetLink name={asset} />
                  <Text size="xs" c="dimmed">
                    {[...(fields ?? []), comment].join(" ")}
                  </Text>
                </>
              ),
            },
            { title: t("tag"), cell: ({ tag }) => <Tag color="var(--bad)">{tag}</Tag> },
            { title: t("why"), cell: ({ reason }) => <Sentence text={reason} /> },
            { title: t("common:field.actions"), cell: verdicts, width: 180 },
          ]}
          empty={<Empty icon={Sparkles} title={t("noSuggestions")} hint={t("noSuggestionsHint")} />}
        />
      </Section>
    </TagsFrame>
  );
}
