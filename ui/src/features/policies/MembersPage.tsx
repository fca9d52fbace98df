import { Group, TagsInput, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, named, type Schemas } from "@/api/client";
import { useCan } from "@/api/permissions";
import { RowButton } from "@/components/buttons";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { AS_LINES, Form, lines } from "@/components/Form";
import { DataTable, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";

import { PoliciesFrame } from "./PoliciesFrame";
import { groupsQuery, rolesQuery } from "./queries";

type Who = "users" | "groups" | "roles";
type Members = Partial<Record<Who, string[]>>;
interface Holder extends Members {
  name: string;
  claimed?: string[];
}

const namesOf = (members: Schemas["RoleMember"][] = []): string[] =>
  members.map(({ name }) => name);

export function MembersPage() {
  const { t } = useTranslation("policies");
  return (
    <PoliciesFrame description={t("membersHint")}>
      <Loaded query={useQuery(groupsQuery)}>
        {({ groups }) => (
          <Holders
            kind="groups"
            columns={["users"]}
            holders={groups.map(({ name = "", users, claimed_users }) => ({
              name,
              users,
              claimed: claimed_users,
            }))}
            save={(name, { users = [] }) =>
              body(api.PUT("/api/v1/groups/{name}", { ...named(name), body: { users } }))
            }
            destroy={(name) => body(api.DELETE("/api/v1/groups/{name}", named(name)))}
          />
        )}
      </Loaded>
      <Loaded query={useQuery(rolesQuery)}>
        {({ roles }) => (
          <Holders
            kind="roles"
            columns={["users", "groups", "roles"]}
            holders={roles.map((role) => ({
              name: role.name ?? "",
              users: namesOf(role.users),
              groups: namesOf(role.groups),
              roles: namesOf(role.roles),
            }))}
            save={(name, members) => {
              const old = roles.find((role) => role.name === name);
              const kept = (who: Who) =>
                members[who]?.map(
                  (name) => old?.[who]?.find((member) => member.name === name) ?? { name },
                );
              const role = {
                ...old,
                name,
                users: kept("users"),
                groups: kept("groups"),
                roles: kept("roles"),
              };
              return body(api.PUT("/api/v1/roles/{name}", { ...named(name), body: role }));
            }}
            destroy={(name) => body(api.DELETE("/api/v1/roles/{name}", named(name)))}
          />
        )}
      </Loaded>
    </PoliciesFrame>
  );
}

interface Props {
  kind: "groups" | "roles";
  columns: Who[];
  holders: Holder[];
  save: (name: string, members: Members) => Promise<unknown>;
  destroy: (name: string) => Promise<unknown>;
}

function Holders({ kind, columns, holders, save, destroy }: Props) {
  const { t } = useTranslation(["policies", "common"]);
  const mayEdit = useCan()("administer");
  const [edited, setEdited] = useState<Holder>();
  const close = (): void => setEdited(undefined);
  const actions = (holder: Holder) => (
    <Group gap={4} wrap="nowrap">
      <RowButton label={t("common:edit")} subject={holder.name} onClick={() => setEdited(holder)} />
      <DestroyButton
        label={t("common:delete")}
        subject={holder.name}
        warning={t("memberWarning")}
        destroy={() => destroy(holder.name)}
      />
    </Group>
  );
  const members = (who: Who) => (holder: Holder) => (
    <>
      {holder[who]?.join(", ")}
      {!!holder.claimed?.length && (
        <Text c="dimmed" size="xs">
          {t("claimed", { names: holder.claimed.join(", ") })}
        </Text>
      )}
    </>
  );
  async function submit(value: (name: string) => string): Promise<void> {
    const name = value("name").trim();
    if (!edited?.name && holders.some((holder) => holder.name === name))
      throw new Error(t("taken", { name }));
    await save(name, Object.fromEntries(columns.map((who) => [who, lines(value(who))])));
    close();
  }
  return (
    <Section
      title={t(kind)}
      flush
      actions={
        mayEdit && (
          <RowButton
            label={t("common:add")}
            subject={t(kind)}
            onClick={() => setEdited({ name: "" })}
          />
        )
      }
    >
      {holders.length ? (
        <DataTable
          rows={holders}
          fields={[
            { title: t("common:field.name"), cell: ({ name }) => <b>{name}</b>, width: 220 },
            ...columns.map((who) => ({ title: t(who), cell: members(who) })),
            ...(mayEdit ? [{ title: t("common:field.actions"), cell: actions, width: 160 }] : []),
          ]}
        />
      ) : (
        <Empty icon={Users} title={t("common:none")} hint={t("noMembersHint")} />
      )}
      {edited && (
        <Dialog title={edited.name || t(kind)} onClose={close}>
          <Form label={t("common:save")} submit={submit} onCancel={close}>
            <TextInput
              name="name"
              required
              readOnly={!!edited.name}
              label={t("common:field.name")}
              defaultValue={edited.name}
            />
            {columns.map((who) => (
              <TagsInput
                key={who}
                name={who}
                label={t(who)}
                defaultValue={edited[who]}
                {...AS_LINES}
              />
            ))}
          </Form>
        </Dialog>
      )}
    </Section>
  );
}
