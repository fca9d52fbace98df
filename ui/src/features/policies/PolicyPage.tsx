import {
  Button,
  Checkbox,
  Group,
  NativeSelect,
  SimpleGrid,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { DestroyButton } from "@/components/dialogs";
import { Page, Section } from "@/components/Page";
import { Loaded, Refusal } from "@/components/states";

import { ItemList } from "./ItemList";
import { Preview } from "./Preview";
import { servicesQuery } from "./queries";
import { Schedules } from "./Schedules";
import {
  canRefine,
  kindOf,
  KINDS,
  levelsOf,
  LISTS,
  tidied,
  type Policy,
  type ServiceType,
} from "./shape";

const NEW: Policy = { service: "hive", policyType: 0, isEnabled: true };

export function PolicyPage() {
  const { id } = useParams({ from: "/policies/$id" });
  const services = useQuery(servicesQuery);
  const policy = useQuery({
    queryKey: ["policy", id],
    queryFn: () =>
      id === "new"
        ? NEW
        : body(api.GET("/api/v1/policies/{id}", { params: { path: { id: Number(id) } } })),
    // An old copy would be edited, and then refused.
    gcTime: 0,
  });
  return (
    <Loaded query={services}>
      {({ services }) => (
        <Loaded query={policy}>
          {(policy) => <Editor key={id} saved={policy} services={services} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Editor({ saved, services }: { saved: Policy; services: Schemas["PolicyService"][] }) {
  const { t } = useTranslation(["policies", "common"]);
  const navigate = useNavigate();
  const mayEdit = useCan()("administer");
  const [policy, setPolicy] = useState(saved);
  const [previewed, setPreviewed] = useState<Policy>();
  const change = (part: Policy): void => setPolicy({ ...policy, ...part });
  const type = services.find(({ name }) => name === policy.service)?.type ?? "hive";
  const kind = kindOf(policy);
  const path = saved.id ? { id: saved.id } : undefined;
  const leave = () => navigate({ to: "/policies" });
  const saving = useMutation({
    mutationFn: () =>
      path
        ? body(api.PUT("/api/v1/policies/{id}", { params: { path }, body: tidied(policy) }))
        : body(api.POST("/api/v1/policies", { body: tidied(policy) })),
    onSuccess: leave,
  });
  // Levels, accesses and lists all differ between services and kinds.
  const restart = (part: Policy): void =>
    setPolicy({
      ...NEW,
      service: policy.service,
      name: policy.name,
      description: policy.description,
      ...part,
    });
  const remove = path && mayEdit && (
    <DestroyButton
      label={t("common:delete")}
      subject={saved.name ?? ""}
      warning={t("deleteWarning")}
      destroy={() => body(api.DELETE("/api/v1/policies/{id}", { params: { path } })).then(leave)}
    />
  );

  return (
    <Page
      title={saved.name ?? t("newPolicy")}
      description={t(`kindHints.${kind}`)}
      actions={remove}
    >
      <Section>
        <Stack>
          <SimpleGrid cols={{ base: 1, md: 4 }}>
            <TextInput
              label={t("common:field.name")}
              required
              value={policy.name ?? ""}
              onChange={(event) => change({ name: event.currentTarget.value })}
            />
            <NativeSelect
              label={t("service")}
              disabled={!!path}
              value={policy.service}
              data={services.map(({ name = "" }) => name)}
              onChange={(event) => restart({ service: event.currentTarget.value })}
            />
            <NativeSelect
              label={t("common:field.kind")}
              disabled={!!path || !canRefine(type)}
              value={policy.policyType}
              data={KINDS.map((kind, number) => ({
                value: String(number),
                label: t(`kinds.${kind}`),
              }))}
              onChange={(event) => restart({ policyType: Number(event.currentTarget.value) })}
            />
            <TextInput
              label={t("common:field.comment")}
              value={policy.description ?? ""}
              onChange={(event) => change({ description: event.currentTarget.value })}
            />
          </SimpleGrid>
          <Group gap="xl">
            <Checkbox
              label={t("enabled")}
              checked={!!policy.isEnabled}
              onChange={(event) => change({ isEnabled: event.currentTarget.checked })}
            />
            <Checkbox
              label={t("overridesOthers")}
              checked={!!policy.policyPriority}
              onChange={(event) => change({ policyPriority: Number(event.currentTarget.checked) })}
            />
            {kind === "access" && (
              <Checkbox
                label={t("denyAllElse")}
                checked={!!policy.isDenyAllElse}
                onChange={(event) => change({ isDenyAllElse: event.currentTarget.checked })}
              />
            )}
          </Group>
        </Stack>
      </Section>
      <Levels policy={policy} type={type} change={change} />
      {LISTS[kind].map((list) => (
        <ItemList
          key={list}
          list={list}
          type={type}
          kind={kind}
          items={policy[list] ?? []}
          onChange={(items) => change({ [list]: items })}
        />
      ))}
      <Schedules
        schedules={policy.validitySchedules ?? []}
        onChange={(validitySchedules) => change({ validitySchedules })}
      />
      {previewed === policy && <Preview policy={tidied(policy)} />}
      <Refusal error={saving.error} />
      <Group justify="end" gap="xs">
        <Button variant="default" onClick={() => void leave()}>
          {t("common:cancel")}
        </Button>
        <Button variant="default" onClick={() => setPreviewed(policy)}>
          {t("preview")}
        </Button>
        {mayEdit && (
          <Button loading={saving.isPending} onClick={() => saving.mutate()}>
            {t("common:save")}
          </Button>
        )}
      </Group>
    </Page>
  );
}

interface LevelsProps {
  policy: Policy;
  type: ServiceType;
  change: (part: Policy) => void;
}

function Levels({ policy, type, change }: LevelsProps) {
  const { t } = useTranslation("policies");
  const { resources = {}, additionalResources = [] } = policy;
  const levels = new Set([...levelsOf(type, kindOf(policy)), ...Object.keys(resources)]);
  return (
    <Section title={t("resource")} hint={t(`resourceHints.${type}`)}>
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        {[...levels].map((name) => {
          const level = resources[name] ?? {};
          const set = (part: Schemas["PolicyResource"]) =>
            change({ resources: { ...resources, [name]: { ...level, ...part } } });
          return (
            <Stack key={name} gap={8}>
              <TagsInput
                label={t(`levels.${name}`, name)}
                value={level.values ?? []}
                onChange={(values) => set({ values })}
              />
              <Group>
                {type !== "tag" && (
                  <Checkbox
                    size="xs"
                    label={t("excludes")}
                    checked={!!level.isExcludes}
                    onChange={(event) => set({ isExcludes: event.currentTarget.checked })}
                  />
                )}
                {name === "path" && (
                  <Checkbox
                    size="xs"
                    label={t("recursive")}
                    checked={!!level.isRecursive}
                    onChange={(event) => set({ isRecursive: event.currentTarget.checked })}
                  />
                )}
              </Group>
            </Stack>
          );
        })}
      </SimpleGrid>
      {additionalResources.length > 0 && (
        <Text c="dimmed" size="xs" mt="sm">
          {t("moreResources", { count: additionalResources.length })}
        </Text>
      )}
    </Section>
  );
}
