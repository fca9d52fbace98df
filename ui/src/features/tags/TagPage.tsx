import { Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { tagsQuery, type QueryOf } from "@/api/queries";
import { AssetPath } from "@/components/AssetPath";
import { DetailHeader, TabCount } from "@/components/DetailHeader";
import { DestroyButton } from "@/components/dialogs";
import { Tag } from "@/components/labels";
import { PageBody, Section } from "@/components/Page";
import { PagedTable, usePages } from "@/components/paging";
import { Empty, Loaded } from "@/components/states";

import { ArrivalDialog } from "./ArrivalDialog";
import { lookOf, TagChip } from "./TagChip";
import { TagDialog } from "./TagDialog";

const from = "/tags/$tag";

const FILTERS = {
  origin: { inherited: false },
  raw: { inherited: true, form: "raw" },
  masked: { form: "masked" },
  hashed: { form: "hashed" },
  residual: { residual: true },
} satisfies Record<string, QueryOf<"/api/v1/tags/{tag}/assets">>;

export function TagPage() {
  const { t } = useTranslation(["tags", "common"]);
  const { tag: name } = useParams({ from });
  return (
    <Loaded query={useQuery(tagsQuery)}>
      {({ tags, revision }) => {
        const tag = tags.find((tag) => tag.name.toLowerCase() === name.toLowerCase());
        if (!tag)
          return <Empty title={t("common:error.notFound")} hint={t("noSuchTag", { name })} />;
        return (
          <>
            <Header tag={tag} revision={revision} />
            <PageBody>
              <Places tag={tag.name} />
            </PageBody>
          </>
        );
      }}
    </Loaded>
  );
}

function Header({ tag, revision }: { tag: Schemas["Tag"]; revision: number }) {
  const { t } = useTranslation(["tags", "common"]);
  const can = useCan();
  const navigate = useNavigate();
  const [isEditing, setEditing] = useState(false);
  const { color, icon: Icon } = lookOf({ sensitive: tag.sensitive, form: "raw" });
  const counts = {
    all: tag.assets,
    origin: tag.assets - tag.inherited,
    raw: tag.raw,
    masked: undefined,
    hashed: undefined,
    residual: tag.residual,
  };

  async function destroy(): Promise<void> {
    await body(
      api.DELETE("/api/v1/tags/{tag}", {
        params: { path: { tag: tag.name }, query: { revision } },
      }),
    );
    await navigate({ to: "/tags" });
  }

  return (
    <DetailHeader
      icon={<Icon size={20} style={{ color }} />}
      title={tag.name}
      fullName={tag.name}
      parent={
        <Link to="/tags" className="link">
          {t("common:nav.tags")}
        </Link>
      }
      badges={
        <>
          {tag.sensitive && <Tag color={color}>{t("sensitive")}</Tag>}
          {tag.parents.map((parent) => (
            <Link key={parent} to={from} params={{ tag: parent }} className="bare">
              <Tag>{t("kindOf", { parent })}</Tag>
            </Link>
          ))}
        </>
      }
      description={tag.description}
      actions={
        can("edit") && (
          <Group gap="xs" wrap="nowrap">
            <DestroyButton
              label={t("common:delete")}
              subject={tag.name}
              warning={t("deleteWarning")}
              destroy={destroy}
            />
            <Button variant="default" size="xs" onClick={() => setEditing(true)}>
              {t("common:edit")}
            </Button>
            {isEditing && (
              <TagDialog tag={tag} revision={revision} onClose={() => setEditing(false)} />
            )}
          </Group>
        )
      }
      tabs={(Object.keys(counts) as (keyof typeof counts)[]).map((show) => (
        <Link
          key={show}
          from={from}
          search={{ show: show === "all" ? undefined : show }}
          activeOptions={{ explicitUndefined: true }}
        >
          {t(`show.${show}`)}
          {counts[show] !== undefined && <TabCount count={counts[show]} />}
        </Link>
      ))}
    />
  );
}

function Places({ tag }: { tag: string }) {
  const { t } = useTranslation(["tags", "common"]);
  const { show } = useSearch({ from });
  const [opened, setOpened] = useState<Schemas["TaggedAsset"]>();
  const query = usePages<Schemas["TaggedList"]>(["tagged", tag, show], (offset) =>
    body(
      api.GET("/api/v1/tags/{tag}/assets", {
        params: { path: { tag }, query: { ...(show && FILTERS[show]), offset, limit: 50 } },
      }),
    ),
  );
  const name = ({ name, dataset, column }: Schemas["TaggedAsset"]) => (
    <Link
      to="/assets/$name/lineage"
      params={{ name: dataset }}
      search={{ column: column ?? undefined, overlay: ["tags"] }}
      className="link"
    >
      {name}
    </Link>
  );
  const chip = (place: Schemas["TaggedAsset"]) => (
    <button type="button" className="bare" onClick={() => setOpened(place)}>
      <TagChip tag={place.tag} />
    </button>
  );
  const origin = ({ tag }: Schemas["TaggedAsset"]) =>
    tag.inherited ? (
      <AssetPath path={tag.path.slice(0, -1)} />
    ) : (
      <Text c="dimmed" size="sm">
        {t("setHere")}
      </Text>
    );
  return (
    <Section flush>
      <PagedTable
        query={query}
        rows={(page) => page.assets}
        fields={[
          { title: t("place"), cell: name, width: "32%" },
          { title: t("tag"), cell: chip },
          { title: t("path"), cell: origin },
        ]}
        empty={<Empty title={t("nowhere")} hint={t("nowhereHint")} />}
      />
      {opened && (
        <ArrivalDialog
          name={opened.name}
          tag={opened.tag.name}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Section>
  );
}
