import { Group } from "@mantine/core";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { FacetList, WithFacets } from "@/components/FacetList";
import { DatasetLink, Owners, PlaceLink } from "@/components/labels";
import { Section } from "@/components/Page";
import { usePages } from "@/components/paging";
import { Empty, Loaded, LoadMore } from "@/components/states";
import { JobsFrame } from "@/features/jobs/JobsFrame";
import { Remark } from "@/features/jobs/Remark";

const from = "/jobs/worklist";
type Finding = Schemas["LintFinding"];

export function WorklistPage() {
  const { t } = useTranslation(["review", "common"]);
  const filters = useSearch({ from });
  const navigate = useNavigate({ from });
  const query = usePages<Schemas["Worklist"]>(["worklist", filters], (offset) =>
    body(
      api.GET("/api/v1/lint/findings", {
        params: { query: { ...filters, rule: filters.rule as Finding["rule"], offset, limit: 30 } },
      }),
    ),
  );
  const first = query.data?.pages[0];
  const narrow = (patch: object): void =>
    void navigate({ search: (old) => ({ ...old, ...patch }) });
  const facets = first && (
    <>
      <FacetList
        title={t("common:field.owner")}
        values={first.by_owner}
        label={(name) => <span>{name || t("common:noOwner")}</span>}
        chosen={filters.unowned ? "" : filters.owner}
        onChoose={(owner) =>
          narrow({ owner: owner || undefined, unowned: owner === "" || undefined })
        }
      />
      <FacetList
        title={t("categories")}
        values={first.by_category}
        label={(name) => <span>{t(`category.${name as Finding["category"]}`)}</span>}
        chosen={filters.category}
        onChoose={(category) => narrow({ category })}
      />
      <FacetList
        title={t("rules")}
        values={first.by_rule}
        label={(name) => <span>{t(`rule.${name}`, { defaultValue: name })}</span>}
        chosen={filters.rule}
        onChoose={(rule) => narrow({ rule })}
      />
    </>
  );
  return (
    <JobsFrame hint={t("worklistHint")}>
      <WithFacets facets={facets}>
        <Section title={first && t("count", { count: first.total })} flush>
          <Loaded query={query}>
            {({ pages }) =>
              pages
                .flatMap((page) => page.findings)
                .map((finding, index) => (
                  <Remark key={index} remark={finding}>
                    <PlaceLink
                      job={{ project: finding.project ?? "", name: finding.job }}
                      place={finding.place}
                    />
                    <Group gap={8} ml="auto" fz="sm">
                      {finding.asset && <DatasetLink name={finding.asset} />}
                      <Owners owners={finding.owners} />
                    </Group>
                  </Remark>
                ))
            }
          </Loaded>
          {first?.total === 0 && (
            <Empty icon={CircleCheck} title={t("clean")} hint={t("cleanHint")} />
          )}
          <LoadMore query={query} />
        </Section>
      </WithFacets>
    </JobsFrame>
  );
}
