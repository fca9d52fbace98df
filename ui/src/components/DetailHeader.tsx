import { Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import classes from "./components.module.css";
import { Copy } from "./Copy";
import { usePageTitle } from "./Page";

interface Props {
  icon: ReactNode;
  title: string;
  /** What the copy button copies. */
  fullName: string;
  /** Where it belongs: a schema or a project. */
  parent?: ReactNode;
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Links. The active one is underlined. */
  tabs: ReactNode;
}

/** The top of the page of one thing, such as a table or a job. */
export function DetailHeader({
  icon,
  title,
  fullName,
  parent,
  badges,
  description,
  actions,
  tabs,
}: Props) {
  usePageTitle(title);
  return (
    <div className={classes.detail}>
      <Group gap="sm" wrap="nowrap">
        <div className={classes.detailIcon}>{icon}</div>
        <div style={{ flex: 1, minWidth: 0 }}>
          <Group gap={8}>
            {parent && (
              <Text c="dimmed" fz={15}>
                {parent} /
              </Text>
            )}
            <Title order={1} size={19} style={{ overflowWrap: "anywhere" }}>
              {title}
            </Title>
            {badges}
            <Copy value={fullName} />
          </Group>
          {description && (
            <Text c="dimmed" size="sm" lineClamp={2}>
              {description}
            </Text>
          )}
        </div>
        {actions}
      </Group>
      <nav className={classes.tabs} aria-label={title}>
        {tabs}
      </nav>
    </div>
  );
}

export function TabCount({ count }: { count: number }) {
  return <span className={classes.tabCount}>{count.toLocaleString()}</span>;
}
