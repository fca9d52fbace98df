import { useTranslation } from "react-i18next";

import { qualifier, shortName } from "@/api/assets";
import type { Schemas } from "@/api/client";
import { KindIcon, LayerTag, Standing } from "@/components/labels";
import { Marked } from "@/components/Marked";
import { TagChip } from "@/features/tags/TagChip";

import classes from "./catalog.module.css";

export function AssetLine({ asset }: { asset: Schemas["SearchHit"] }) {
  const { t } = useTranslation();
  const name = shortName(asset);
  // The marks count from the start of the full name.
  const skipped = asset.name.length - name.length;
  const marks = asset.name_marks.map(({ start, end }) => ({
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
          <span className={classes.minor}>{qualifier(asset)}</span>{" "}
          <Standing profile={asset.profile} />
        </div>
        {asset.comment && (
          <div className={classes.comment}>
            <Marked text={asset.comment} marks={asset.comment_marks} />
          </div>
        )}
        {!asset.comment && <div className={classes.comment}>{asset.profile.description}</div>}
      </div>
      <div className={classes.tags}>
        {asset.tags.slice(0, 3).map((tag) => (
          <TagChip key={tag.name} tag={tag} />
        ))}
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
