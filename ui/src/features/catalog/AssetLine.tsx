import { useTranslation } from "react-i18next";

import { qualifier, shortName, type AssetSummary } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { KindIcon, LayerTag } from "@/components/labels";
import { Marked } from "@/components/Marked";

import classes from "./catalog.module.css";

/** A dataset, with what a search found in it if it is a hit. */
export type Listed = AssetSummary & Partial<Schemas["SearchHit"]>;

export function AssetLine({ asset }: { asset: Listed }) {
  const { t } = useTranslation();
  const name = shortName(asset);
  // The marks count from the start of the full name.
  const skipped = asset.name.length - name.length;
  const marks = asset.name_marks?.map(({ start, end }) => ({
    start: start - skipped,
    end: end - skipped,
  }));
  return (
    <div className={classes.line}>
      <KindIcon asset={asset} size={18} />
      <div className={classes.text}>
        <div>
          <strong>
            <Marked text={name} marks={marks} />
          </strong>{" "}
          <span className={classes.minor}>{qualifier(asset)}</span>
        </div>
        {asset.comment && (
          <div className={classes.comment}>
            <Marked text={asset.comment} marks={asset.comment_marks} />
          </div>
        )}
      </div>
      <LayerTag layer={asset.layer} />
      <span className={classes.kind}>{t(`kind.${asset.kind}`)}</span>
    </div>
  );
}

export function ColumnLine({ column }: { column: Schemas["ColumnMatch"] }) {
  return (
    <span className={classes.column}>
      <KindIcon asset={{ kind: "column" }} size={13} />
      <span className="mono">
        <Marked text={column.name} marks={column.name_marks} />
      </span>
      <span>
        <Marked text={column.comment} marks={column.comment_marks} />
      </span>
    </span>
  );
}
