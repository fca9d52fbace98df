import { Chip, Group } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { Refusal } from "@/components/states";

import classes from "./lineage.module.css";
import { offeredOverlays } from "./overlays";
import { useActions, useView } from "./useView";
import { toggled } from "./view";

export function OverlayChips({ error }: { error: Error | null }) {
  const { t } = useTranslation("lineage");
  const view = useView();
  const { change } = useActions();
  return (
    <Group gap={6} className={classes.overlays} role="group" aria-label={t("overlays")}>
      {offeredOverlays(view).map((overlay) => (
        <Chip
          key={overlay}
          size="xs"
          variant="outline"
          checked={!!view.overlay?.includes(overlay)}
          onChange={() => change((view) => ({ overlay: toggled(view.overlay, overlay) }))}
        >
          {t(`overlay.${overlay}`)}
        </Chip>
      ))}
      <Refusal error={error} />
    </Group>
  );
}
