import { Button, Group, Stack, Text } from "@mantine/core";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { type QueryOf } from "@/api/queries";
import { WithFacets } from "@/components/FacetList";
import { assetTarget, Tag } from "@/components/labels";
import { Page, Section } from "@/components/Page";
import { Empty, Loaded, LoadMore } from "@/components/states";
import { UrlInput } from "@/components/UrlInput";

import { AssetLine, ColumnLine } from "./AssetLine";
import { BulkEdit } from "./BulkEdit";
import classes from "./catalog.module.css";
import { Facets } from "./Facets";

const PAGE = 30;
const COLUMNS_SHOWN = 5;
/** The server skips no more hits than this. */
const MAX_OFFSET = 10_000;

export function CatalogPage() {
  const { t } = useTranslation(["catalog", "common"]);
  const { q, ...filters } = useSearch({ from: "/catalog" });
  const navigate = useNavigate({ from: "/catalog" });
  return (
    <Page title={t("common:nav.catalog")} description={t("hint")} actions={<BulkEdit />}>
      <Group>
        <UrlInput
          flex={1}
          size="md"
          type="search"
          aria-label={t("search")}
          placeholder={t("placeholder")}
          leftSection={<Search size={16} />}
          value={q}
          onChange={(q) => void navigate({ search: (old) => ({ ...old, q }), replace: true })}
        />
        {Object.values(filters).some(Boolean) && (
          <Button
            variant="default"
            size="md"
            fw={500}
            onClick={() => void navigate({ search: { q } })}
          >
            {t("common:clearFilters")}
          </Button>
        )}
      </Group>
      <Results search={{ ...filters, q }} />
    </Page>
  );
}

function Results({ search }: { search: QueryOf<"/api/v1/search"> }) {
  const { t } = useTranslation("catalog");
  const query = useInfiniteQuery({
    queryKey: ["search pages", search],
    queryFn: ({ pageParam: offset, signal }) =>
      body(
        api.GET("/api/v1/search", {
          params: { query: { ...search, offset, limit: PAGE } },
          signal,
        }),
      ),
    initialPageParam: 0,
    getNextPageParam: ({ total }, _, offset) =>
      offset + PAGE < Math.min(total, MAX_OFFSET) ? offset + PAGE : undefined,
    placeholderData: keepPreviousData,
  });
  const first = query.data?.pages[0];
  return (
    <WithFacets facets={first && <Facets counts={first.facets} />}>
      <Section flush>
        {!!first?.total && (
          <Text c="dimmed" size="xs" px="md" pt="xs" role="status">
            {t("results", { count: first.total })} {first.has_typo && t("typo")}
          </Text>
        )}
        <Loaded query={query}>
          {({ pages }) => <Assets assets={pages.flatMap((page) => page.hits)} />}
        </Loaded>
        <LoadMore query={query} />
      </Section>
    </WithFacets>
  );
}

function Assets({ assets }: { assets: Schemas["SearchHit"][] }) {
  const { t } = useTranslation("catalog");
  if (!assets.length) return <Empty title={t("nothing")} hint={t("nothingHint")} />;
  return (
    <Stack gap={0}>
      {assets.map((asset) => (
        <div key={asset.name} className={classes.row}>
          <Link {...assetTarget(asset)}>
            <AssetLine asset={asset} />
          </Link>
          {asset.columns.length > 0 && (
            <div className={classes.columns}>
              {asset.columns.slice(0, COLUMNS_SHOWN).map((column) => (
                <Link
                  key={column.name}
                  to="/assets/$name/lineage"
                  params={{ name: asset.name }}
                  search={{ column: column.name }}
                >
                  <ColumnLine column={column} />
                </Link>
              ))}
              {asset.columns.length > COLUMNS_SHOWN && (
                <Tag>+{asset.columns.length - COLUMNS_SHOWN}</Tag>
              )}
            </div>
          )}
        </div>
      ))}
    </Stack>
  );
}
