import { Box, Button, Group, Paper, PasswordInput, Text, TextInput, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, ApiError, body } from "@/api/client";
import { beginSingleSignOn, setToken } from "@/api/session";
import { Preferences } from "@/app/Preferences";
import { Form } from "@/components/Form";
import { usePageTitle } from "@/components/Page";

import classes from "./SignIn.module.css";

const STREAMS = [40, 130, 220, 310, 400, 490, 580, 670, 760];

export function SignIn() {
  const { t } = useTranslation("accounts");
  usePageTitle(t("signIn"));
  const ways = useQuery({
    queryKey: ["ways to sign in"],
    queryFn: () => body(api.GET("/api/v1/login")),
  }).data;

  async function signIn(value: (name: string) => string): Promise<void> {
    const credentials = { username: value("username").trim(), password: value("password") };
    try {
      setToken((await body(api.POST("/api/v1/login", { body: credentials }))).token);
    } catch (error) {
      throw error instanceof ApiError && error.status === 401 ? new Error(t("wrong")) : error;
    }
  }

  return (
    <main className={classes.page}>
      <svg
        className={classes.streams}
        viewBox="0 0 1200 800"
        preserveAspectRatio="none"
        aria-hidden
      >
        {STREAMS.map((y) => (
          <path
            key={y}
            d={`M0 ${y}C300 ${y} 260 400 600 400S900 ${200 + y / 2} 1200 ${200 + y / 2}`}
          />
        ))}
      </svg>
      <Box pos="absolute" top={12} right={14}>
        <Preferences />
      </Box>
      <Paper withBorder shadow="lg" p={32} w={390} maw="92vw" pos="relative" radius="lg">
        <Group gap="sm">
          <img src="/logo.svg" alt="" width={36} height={36} />
          <Title order={1} size={24}>
            Catchment
          </Title>
        </Group>
        <Text c="dimmed" mt="xs" mb="lg">
          {t("tagline")}
        </Text>
        <Form label={t("signIn")} submit={signIn}>
          <TextInput
            name="username"
            label={t("username")}
            autoComplete="username"
            required
            withAsterisk={false}
            autoFocus
          />
          <PasswordInput
            name="password"
            label={t("password")}
            autoComplete="current-password"
            required
            withAsterisk={false}
          />
        </Form>
        {ways?.oidc && (
          <Button variant="default" fullWidth mt="sm" onClick={beginSingleSignOn}>
            {t("singleSignOn")}
          </Button>
        )}
        <Text c="dimmed" size="xs" mt="lg">
          {t("firstTime")}
        </Text>
      </Paper>
    </main>
  );
}
