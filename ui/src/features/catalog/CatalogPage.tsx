import { Button, Group, Stack, Text } from "@mantine/core";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { summaryQuery, type QueryOf } from "@/api/queries";
import { WithFacets } from "@/components/FacetList";
import { assetTarget } from "@/components/labels";
import { Page, Section } from "@/components/Page";
import { usePages } from "@/components/paging";
import { Empty, Loaded, LoadMore } from "@/components/states";
import { UrlInput } from "@/components/UrlInput";

import { AssetLine, ColumnLine, type Listed } from "./AssetLine";
import classes from "./catalog.module.css";
import { countsOfCatalog, countsOfSearch, Facets } from "./Facets";

const PAGE = 30;

export function CatalogPage() {
  const { t } = useTranslation(["catalog", "common"]);
  const { q, ...filters } = useSearch({ from: "/catalog" });
  const navigate = useNavigate({ from: "/catalog" });
  return (
    <Page title={t("common:nav.catalog")} description={t("hint")}>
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
      {q?.trim() ? <Results search={{ ...filters, q }} /> : <Listing filters={filters} />}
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
    getNextPageParam: ({ total }, _, offset) => (offset + PAGE < total ? offset + PAGE : undefined),
    placeholderData: keepPreviousData,
  });
  const first = query.data?.pages[0];
  return (
    <WithFacets facets={first && <Facets counts={countsOfSearch(first)} />}>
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

function Listing({ filters }: { filters: QueryOf<"/api/v1/assets"> }) {
  const summary = useQuery(summaryQuery).data;
  const query = usePages<Schemas["AssetList"]>(["assets", filters], (after) =>
    body(api.GET("/api/v1/assets", { params: { query: { ...filters, after } } })),
  );
  return (
    <WithFacets facets={summary && <Facets counts={countsOfCatalog(summary, filters.source)} />}>
      <Section flush>
        <Loaded query={query}>
          {({ pages }) => <Assets assets={pages.flatMap((page) => page.assets)} />}
        </Loaded>
        <LoadMore query={query} />
      </Section>
    </WithFacets>
  );
}

function Assets({ assets }: { assets: Listed[] }) {
  const { t } = useTranslation("catalog");
  if (!assets.length) return <Empty title={t("nothing")} hint={t("nothingHint")} />;
  return (
    <Stack gap={0}>
      {assets.map((asset) => (
        <div key={asset.name} className={classes.row}>
          <Link {...assetTarget(asset)}>
            <AssetLine asset={asset} />
          </Link>
          {!!asset.columns?.length && (
            <div className={classes.columns}>
              {asset.columns.map((column) => (
                <Link
                  key={column.name}
                  to="/assets/$name/lineage"
                  params={{ name: asset.name }}
                  search={{ column: column.name }}
                >
                  <ColumnLine column={column} />
                </Link>
              ))}
            </div>
          )}
        </div>
      ))}
    </Stack>
  );
}
