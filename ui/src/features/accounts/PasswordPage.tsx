import { Box, PasswordInput } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { api, body } from "@/api/client";
import { setToken } from "@/api/session";
import { Form } from "@/components/Form";
import { Page, Section } from "@/components/Page";

export function PasswordPage() {
  const { t } = useTranslation("accounts");

  async function change(value: (name: string) => string): Promise<void> {
    if (value("new") !== value("again")) throw new Error(t("mismatch"));
    const change = { old_password: value("old"), new_password: value("new") };
    await body(api.PUT("/api/v1/me/password", { body: change }));
    setToken(null);
  }

  return (
    <Page title={t("changePassword")} description={t("changePasswordHint")}>
      <Box maw={420}>
        <Section>
          <Form label={t("changePassword")} submit={change}>
            <PasswordInput
              name="old"
              label={t("oldPassword")}
              autoComplete="current-password"
              required
            />
            <PasswordInput
              name="new"
              label={t("newPassword")}
              autoComplete="new-password"
              required
            />
            <PasswordInput
              name="again"
              label={t("newPasswordAgain")}
              autoComplete="new-password"
              required
            />
          </Form>
        </Section>
      </Box>
    </Page>
  );
}
