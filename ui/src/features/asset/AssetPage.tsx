import { useQuery } from "@tanstack/react-query";
import { Link, Navigate, Outlet, useParams } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { qualifier, shortName } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { assetQuery } from "@/api/queries";
import { DetailHeader, TabCount } from "@/components/DetailHeader";
import { HEALTH, useHealth } from "@/components/health";
import { assetTarget, KindIcon, LayerTag, Standing, Tag } from "@/components/labels";
import { Loaded } from "@/components/states";

export function AssetPage() {
  const { name } = useParams({ from: "/assets/$name" });
  return (
    <Loaded query={useQuery(assetQuery(name))}>
      {(asset) =>
        asset.column ? (
          <Navigate {...assetTarget(asset)} replace />
        ) : (
          <>
            <Header asset={asset} />
            <Outlet key={name} />
          </>
        )
      }
    </Loaded>
  );
}

function Header({ asset }: { asset: Schemas["Asset"] }) {
  const { t } = useTranslation(["asset", "review", "policies", "common"]);
  const params = useParams({ from: "/assets/$name" });
  const { source, schema } = asset;
  return (
    <DetailHeader
      icon={<KindIcon asset={asset} size={20} />}
      title={shortName(asset)}
      fullName={asset.name}
      parent={
        qualifier(asset) && (
          <Link to="/catalog" search={{ source, schema: schema || undefined }} className="link">
            {qualifier(asset)}
          </Link>
        )
      }
      badges={
        <>
          <LayerTag layer={asset.layer} />
          <Tag>{t(`common:kind.${asset.kind}`)}</Tag>
          <Standing profile={asset.profile} />
          <Health name={asset.name} />
        </>
      }
      description={asset.comment || asset.profile.description}
      tabs={
        <>
          <Link
            to="/assets/$name"
            params={params}
            activeOptions={{ exact: true, includeSearch: false }}
          >
            {t("columns")}
            <TabCount count={asset.columns.length} />
          </Link>
          <Link to="/assets/$name/lineage" params={params} preload="render">
            {t("lineage")}
          </Link>
          {["table", "view"].includes(asset.kind) && (
            <Link to="/assets/$name/joins" params={params}>
              {t("review:joins")}
            </Link>
          )}
          <Link to="/assets/$name/jobs" params={params}>
            {t("common:nav.jobs")}
          </Link>
          {["table", "view"].includes(asset.kind) && (
            <Link to="/assets/$name/quality" params={params}>
              {t("common:nav.quality")}
            </Link>
          )}
          <Link to="/assets/$name/usage" params={params}>
            {t("usage")}
          </Link>
          {["table", "view", "path"].includes(asset.kind) && (
            <Link to="/assets/$name/access" params={params}>
              {t("policies:access")}
            </Link>
          )}
          <Link to="/assets/$name/history" params={params}>
            {t("history")}
          </Link>
        </>
      }
    />
  );
}

/** It opens the graph that shows where a fault comes from. */
function Health({ name }: { name: string }) {
  const { t } = useTranslation();
  const status = useHealth([name]).data?.assets.find((asset) => asset.name === name)?.status;
  if (!status) return null;
  const { icon: Icon, color } = HEALTH[status];
  return (
    <Link
      to="/assets/$name/lineage"
      params={{ name }}
      search={{ overlay: ["quality"], direction: "upstream", depth: "all" }}
      className="bare"
    >
      <Tag color={color}>
        <Icon size={11} />
        {t(`health.${status}`)}
      </Tag>
    </Link>
  );
}
