import { Radio, Stack } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { Schemas } from "@/api/client";

const ROLES: Schemas["Role"][] = ["viewer", "steward", "auditor", "hook", "admin"];

export function RoleInput({ initial }: { initial: Schemas["Role"] }) {
  const { t } = useTranslation("accounts");
  return (
    <Radio.Group name="role" label={t("role")} defaultValue={initial}>
      <Stack gap="xs" mt={6}>
        {ROLES.map((role) => (
          <Radio
            key={role}
            value={role}
            label={t(`roles.${role}`)}
            description={t(`duties.${role}`)}
          />
        ))}
      </Stack>
    </Radio.Group>
  );
}
