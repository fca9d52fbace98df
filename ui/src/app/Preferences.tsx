import {
  ActionIcon,
  Button,
  Group,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { Languages, Moon, Sun } from "lucide-react";
import { useTranslation } from "react-i18next";

import { toggleLanguage } from "@/i18n";

export function Preferences() {
  const { t } = useTranslation();
  const { toggleColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const isDark = useComputedColorScheme() === "dark";
  return (
    <Group gap={2} wrap="nowrap">
      <Button
        variant="subtle"
        color="gray"
        size="xs"
        fw={500}
        leftSection={<Languages size={15} />}
        onClick={toggleLanguage}
      >
        {t("otherLanguage")}
      </Button>
      <Tooltip label={t("toggleTheme")}>
        <ActionIcon
          variant="subtle"
          color="gray"
          size={30}
          aria-label={t("toggleTheme")}
          onClick={toggleColorScheme}
        >
          {isDark ? <Sun size={16} /> : <Moon size={16} />}
        </ActionIcon>
      </Tooltip>
    </Group>
  );
}
