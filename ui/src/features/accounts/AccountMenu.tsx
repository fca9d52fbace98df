import { Button, Menu } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleUserRound, LockKeyhole, LogOut } from "lucide-react";
import { useTranslation } from "react-i18next";

import { meQuery } from "@/api/queries";
import { setToken } from "@/api/session";

export function AccountMenu() {
  const { t } = useTranslation("accounts");
  const me = useQuery(meQuery).data;
  return (
    <Menu position="bottom-end" width={200} shadow="md">
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          size="xs"
          fw={500}
          maw={180}
          leftSection={<CircleUserRound size={16} />}
        >
          {me?.name ?? t("account")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {me && <Menu.Label>{t(`roles.${me.role}`)}</Menu.Label>}
        <Menu.Item component={Link} to="/password" leftSection={<LockKeyhole size={15} />}>
          {t("changePassword")}
        </Menu.Item>
        <Menu.Item leftSection={<LogOut size={15} />} onClick={() => setToken(null)}>
          {t("signOut")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
