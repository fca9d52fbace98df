import { Group, Stack, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { RowButton } from "@/components/buttons";
import { Facts, valueText } from "@/components/Facts";
import { Owners, Tag } from "@/components/labels";
import { Section } from "@/components/Page";
import { TermLink } from "@/features/glossary/TermLink";
import { AssetTags } from "@/features/tags/AssetTags";

import { ProfileForm } from "./ProfileForm";
import { Storage } from "./Storage";

type Asset = Schemas["Asset"];

export function About({ asset }: { asset: Asset }) {
  const { t } = useTranslation(["asset", "common"]);
  const can = useCan();
  // The asset as it was when editing began.
  const [edited, setEdited] = useState<Asset>();
  const edit = can("edit") && !edited && (
    <RowButton
      mr={-8}
      label={t("common:edit")}
      subject={asset.name}
      onClick={() => setEdited(asset)}
    />
  );
  return (
    <Stack>
      <Section title={t("about")} actions={edit}>
        {edited ? (
          <ProfileForm asset={edited} onClose={() => setEdited(undefined)} />
        ) : (
          <Profile asset={asset} />
        )}
      </Section>
      <Section title={t("storage")}>
        <Storage asset={asset} />
      </Section>
    </Stack>
  );
}

const chips = (all: string[] | undefined, chip: (item: string) => ReactNode): ReactNode =>
  !!all?.length && <Group gap="0 4px">{all.map(chip)}</Group>;

function Profile({ asset: { name, profile, tags } }: { asset: Asset }) {
  const { t } = useTranslation(["asset", "common"]);
  const can = useCan();
  return (
    <Stack gap="sm">
      {profile.description && (
        <Text size="sm" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
          {profile.description}
        </Text>
      )}
      <Facts
        facts={[
          [
            t("common:field.owner"),
            profile.owners?.length ? (
              <Owners owners={profile.owners} />
            ) : (
              <Text span inherit c="dimmed">
                {t("common:noOwner")}
              </Text>
            ),
          ],
          [t("common:field.domain"), profile.domain],
          [
            t("common:field.table_kind"),
            profile.table_kind && t(`common:tableKind.${profile.table_kind}`),
          ],
          [t("grain"), profile.grain],
          [
            t("common:nav.tags"),
            (tags.length > 0 || can("edit")) && <AssetTags name={name} tags={tags} />,
          ],
          [t("common:field.term"), chips(profile.terms, (id) => <TermLink key={id} id={id} />)],
          [
            t("common:field.label"),
            chips(profile.labels, (label) => <Tag key={label}>{label}</Tag>),
          ],
          ...Object.entries(profile.properties ?? {}).map(([key, value]): [string, string] => [
            key,
            valueText(value),
          ]),
        ]}
      />
    </Stack>
  );
}
