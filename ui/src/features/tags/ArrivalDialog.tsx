import { Button, Group, NativeSelect, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { Dialog } from "@/components/dialogs";
import { Facts, valueText } from "@/components/Facts";
import { Form } from "@/components/Form";
import { AssetPath } from "@/components/AssetPath";
import { Loaded } from "@/components/states";
import { useShown } from "@/components/useShown";
import { TermLink } from "@/features/glossary/TermLink";

import { TagChip } from "./TagChip";

const EFFECTS: Schemas["TagEffect"][] = ["block", "masked", "hashed", "aggregated", "derived"];

interface Props {
  name: string;
  tag: string;
  onClose: () => void;
}

/** Each way by which a tag comes to an asset, and what a steward can do about it. */
export function ArrivalDialog({ name, tag, onClose }: Props) {
  const { t } = useTranslation("tags");
  const query = useQuery({
    queryKey: ["arrivals", name, tag],
    queryFn: () =>
      body(api.GET("/api/v1/assets/{name}/tags/{tag}", { params: { path: { name, tag } } })),
  });
  const [arrivals, more] = useShown(query.data?.arrivals ?? [], 5);
  return (
    <Dialog title={t("on", { tag, name })} size="lg" onClose={onClose}>
      <Loaded query={query}>
        {() => (
          <Stack>
            {arrivals.map((arrival, index) => (
              <Arrival key={index} name={name} arrival={arrival} onClose={onClose} />
            ))}
            {more}
            <Link to="/tags/$tag" params={{ tag }} className="link">
              {t("everywhere", { tag })}
            </Link>
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

function Arrival({
  name,
  arrival,
  onClose,
}: Omit<Props, "tag"> & { arrival: Schemas["AssetTag"] }) {
  const { t } = useTranslation(["tags", "common"]);
  const can = useCan();
  const [isActing, setActing] = useState(false);
  const { name: tag, inherited, residual, path, term } = arrival;
  const from = path.at(-2);
  const action = residual ? "clear" : inherited ? "overrule" : "takeOff";

  async function act(value: (name: string) => string): Promise<void> {
    const effect = value("effect") as Schemas["TagEffect"];
    await body(
      action === "overrule"
        ? api.PUT("/api/v1/tag-rules", { body: { from, to: name, tag, effect } })
        : api.DELETE("/api/v1/assets/{name}/tags/{tag}", { params: { path: { name, tag } } }),
    );
    onClose();
  }

  return (
    <Paper withBorder p="sm">
      <Stack gap="sm">
        <Group gap="xs">
          <TagChip tag={arrival} />
          <Text size="sm" c="dimmed" flex={1}>
            {t(residual ? "residualHint" : inherited ? `arrives.${arrival.form}` : "setHere")}
          </Text>
          {can("edit") && !isActing && (inherited || !term) && (
            <Button variant="default" size="xs" onClick={() => setActing(true)}>
              {t(action)}
            </Button>
          )}
        </Group>
        {inherited && <AssetPath path={path} stacked />}
        <Facts
          facts={[
            [t("viaTerm"), term && <TermLink id={term} />],
            [t("fields"), arrival.fields.join(", ")],
            ...Object.entries(arrival.attributes).map(([key, value]): [string, string] => [
              key,
              valueText(value),
            ]),
          ]}
        />
        {isActing && (
          <Form
            compact
            label={t(action === "overrule" ? "common:save" : action)}
            submit={act}
            onCancel={() => setActing(false)}
          >
            {action === "overrule" ? (
              <NativeSelect
                name="effect"
                label={t("edgeFrom", { from })}
                data={EFFECTS.map((value) => ({ value, label: t(`effect.${value}`) }))}
              />
            ) : (
              <Text size="sm">{t(`${action}Warning`)}</Text>
            )}
          </Form>
        )}
      </Stack>
    </Paper>
  );
}
