import { Kbd, Loader, Text } from "@mantine/core";
import { useDebouncedValue, useOs } from "@mantine/hooks";
import { Spotlight, spotlight } from "@mantine/spotlight";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Search, Workflow } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { searchQuery } from "@/api/queries";
import { assetTarget } from "@/components/labels";
import { Marked } from "@/components/Marked";
import { Refusal } from "@/components/states";

import { AssetLine, ColumnLine } from "./AssetLine";
import classes from "./catalog.module.css";

/** The list hands this on to its scroll area, though its types do not say so. */
const FOCUSABLE: object = { viewportProps: { tabIndex: 0 } };

export function QuickSearch() {
  const { t } = useTranslation(["catalog", "common"]);
  const isMac = useOs() === "macos";
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const [q] = useDebouncedValue(typed.trim(), 80);
  const query = useQuery({ ...searchQuery({ q, limit: 6 }), placeholderData: keepPreviousData });
  const hits = (q && query.data?.hits) || [];
  const named = useQuery({
    queryKey: ["jobs named", q],
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/jobs", { params: { query: { q, limit: 3 } }, signal })),
    placeholderData: keepPreviousData,
    enabled: q !== "",
  });
  const jobs = (q && named.data?.jobs) || [];
  const isSettled = q === typed.trim() && !query.isFetching;
  const seeAll = (): void => void navigate({ to: "/catalog", search: { q: typed.trim() } });

  return (
    <>
      <button type="button" className={classes.opener} onClick={spotlight.open}>
        <Search size={15} />
        <span>{t("placeholder")}</span>
        <Kbd size="xs" aria-hidden>
          {isMac ? "⌘ K" : "Ctrl K"}
        </Kbd>
      </button>
      <Spotlight.Root
        query={typed}
        onQueryChange={setTyped}
        shortcut={["mod + K", "/"]}
        size={660}
        centered={false}
        overlayProps={{ backgroundOpacity: 0.4, blur: 0 }}
        lockScroll={false}
        attributes={{ content: { "aria-label": t("search") } }}
      >
        <Spotlight.Search
          placeholder={t("placeholder")}
          aria-label={t("search")}
          leftSection={isSettled ? <Search size={18} /> : <Loader size={16} />}
        />
        {typed.trim() && (
          <Spotlight.ActionsList mah="70dvh" {...FOCUSABLE}>
            <Spotlight.Action className={classes.action} onClick={seeAll}>
              <Text size="sm" c="var(--accent)">
                {t("seeAll", { q: typed.trim() })}
              </Text>
            </Spotlight.Action>
            {hits.map((hit) => (
              <Hit key={hit.name} hit={hit} />
            ))}
            {jobs.map(({ project, name }) => (
              <Spotlight.Action
                key={`${project}/${name}`}
                className={classes.action}
                onClick={() =>
                  void navigate({ to: "/jobs/$project/$name", params: { project, name } })
                }
              >
                <div className={classes.line}>
                  <Workflow size={18} />
                  <div className={classes.text}>
                    <div>
                      <Marked text={name} typed={q} />{" "}
                      <span className={classes.minor}>{project}</span>
                    </div>
                  </div>
                  <span className={classes.kind}>{t("common:field.job")}</span>
                </div>
              </Spotlight.Action>
            ))}
            {isSettled && !query.error && !hits.length && !jobs.length && (
              <Spotlight.Empty>{t("nothing")}</Spotlight.Empty>
            )}
            <Refusal error={query.error} />
          </Spotlight.ActionsList>
        )}
      </Spotlight.Root>
    </>
  );
}

function Hit({ hit }: { hit: Schemas["SearchHit"] }) {
  const navigate = useNavigate();
  const trace = (column: string): void =>
    void navigate({ to: "/assets/$name/lineage", params: { name: hit.name }, search: { column } });
  return (
    <>
      <Spotlight.Action className={classes.action} onClick={() => void navigate(assetTarget(hit))}>
        <AssetLine asset={hit} />
      </Spotlight.Action>
      {hit.columns.slice(0, 2).map((column) => (
        <Spotlight.Action
          key={column.name}
          className={classes.action}
          pl={46}
          py={3}
          onClick={() => trace(column.name)}
        >
          <ColumnLine column={column} />
        </Spotlight.Action>
      ))}
    </>
  );
}
