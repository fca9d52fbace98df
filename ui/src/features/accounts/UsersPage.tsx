import { Group, PasswordInput, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body, type Schemas } from "@/api/client";
import { meQuery } from "@/api/queries";
import { AddButton, RowButton } from "@/components/buttons";
import { DestroyButton, Dialog } from "@/components/dialogs";
import { Form } from "@/components/Form";
import { Tag } from "@/components/labels";
import { DataTable, Section } from "@/components/Page";
import { Loaded } from "@/components/states";

import { RoleInput } from "./RoleInput";
import { SettingsFrame } from "./SettingsFrame";

type Account = Schemas["Account"];

export function UsersPage() {
  const { t } = useTranslation(["accounts", "common"]);
  const me = useQuery(meQuery).data;
  const query = useQuery({ queryKey: ["users"], queryFn: () => body(api.GET("/api/v1/users")) });
  const [editing, setEditing] = useState<Account | "new">();

  const actions = (user: Account) => (
    <Group gap={4} wrap="nowrap" ml={-8}>
      <RowButton label={t("common:edit")} subject={user.name} onClick={() => setEditing(user)} />
      {user.name !== me?.name && (
        <DestroyButton
          label={t("common:delete")}
          subject={user.name}
          warning={t("deleteWarning")}
          destroy={() =>
            body(api.DELETE("/api/v1/users/{name}", { params: { path: { name: user.name } } }))
          }
        />
      )}
    </Group>
  );

  return (
    <SettingsFrame
      hint={t("usersHint")}
      actions={query.data && <AddButton label={t("addUser")} onClick={() => setEditing("new")} />}
    >
      <Section flush>
        <Loaded query={query}>
          {({ users }) => (
            <DataTable
              rows={users}
              fields={[
                {
                  title: t("username"),
                  cell: (user) => (
                    <Text fw={600} size="sm">
                      {user.name}
                    </Text>
                  ),
                },
                {
                  title: t("role"),
                  cell: (user) => <Tag color="var(--accent)">{t(`roles.${user.role}`)}</Tag>,
                },
                { title: t("can"), cell: (user) => t(`duties.${user.role}`) },
                { title: t("common:field.actions"), cell: actions, width: 160 },
              ]}
            />
          )}
        </Loaded>
      </Section>
      {editing && (
        <UserDialog
          user={editing === "new" ? undefined : editing}
          users={query.data?.users ?? []}
          onClose={() => setEditing(undefined)}
        />
      )}
    </SettingsFrame>
  );
}

function UserDialog({
  user,
  users,
  onClose,
}: {
  user?: Account;
  users: Account[];
  onClose: () => void;
}) {
  const { t } = useTranslation(["accounts", "common"]);

  async function save(value: (name: string) => string): Promise<void> {
    const name = user?.name ?? value("name").trim();
    // The same request changes a user, so a taken name would replace someone's password.
    if (!user && users.some((other) => other.name === name)) throw new Error(t("taken", { name }));
    const settings = {
      role: value("role") as Schemas["Role"],
      password: value("password") || undefined,
    };
    await body(api.PUT("/api/v1/users/{name}", { params: { path: { name } }, body: settings }));
    onClose();
  }

  return (
    <Dialog title={user ? `${t("common:edit")} ${user.name}` : t("addUser")} onClose={onClose}>
      <Form label={t("common:save")} submit={save} onCancel={onClose}>
        {!user && (
          <TextInput name="name" label={t("username")} autoComplete="off" required data-autofocus />
        )}
        <PasswordInput
          name="password"
          label={t(user ? "newPassword" : "password")}
          description={user && t("keepPassword")}
          autoComplete="new-password"
          required={!user}
        />
        <RoleInput initial={user?.role ?? "viewer"} />
      </Form>
    </Dialog>
  );
}
