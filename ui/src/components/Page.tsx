import { Box, Group, Paper, Stack, Table, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

import classes from "./components.module.css";

export function usePageTitle(title: string): void {
  useDocumentTitle(`${title} · Catchment`);
}

export function PageBody({ children }: { children: ReactNode }) {
  return (
    <Stack p="lg" w="100%" maw={1320} mx="auto">
      {children}
    </Stack>
  );
}

interface PageProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** Links to the page's siblings. The active one is underlined. */
  tabs?: ReactNode;
  children: ReactNode;
}

export function Page({ title, description, actions, tabs, children }: PageProps) {
  usePageTitle(title);
  return (
    <PageBody>
      <Group justify="space-between" align="end" mt={4}>
        <Box miw={0}>
          <Title order={1} size={22}>
            {title}
          </Title>
          {description && (
            <Text c="dimmed" mt={2} component="div">
              {description}
            </Text>
          )}
        </Box>
        {actions}
      </Group>
      {tabs && (
        <nav className={`${classes.tabs} ${classes.pageTabs}`} aria-label={title}>
          {tabs}
        </nav>
      )}
      {children}
    </PageBody>
  );
}

interface SectionProps {
  title?: string;
  /** A line under the title. */
  hint?: ReactNode;
  actions?: ReactNode;
  /** For tables and lists, which reach the border. */
  flush?: boolean;
  children: ReactNode;
}

export function Section({ title, hint, actions, flush, children }: SectionProps) {
  return (
    <Paper component="section" withBorder style={{ overflow: "hidden" }}>
      {title && (
        <Group justify="space-between" px="md" pt="sm" pb={flush ? "xs" : 0}>
          <Box flex={1} miw={120}>
            <Title order={2} size={14}>
              {title}
            </Title>
            {hint && (
              <Text c="dimmed" size="xs">
                {hint}
              </Text>
            )}
          </Box>
          {actions}
        </Group>
      )}
      <Box p={flush ? 0 : "md"} style={{ overflowX: "auto" }}>
        {children}
      </Box>
    </Paper>
  );
}

export interface Field<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  width?: number | string;
}

interface TableProps<Row> {
  rows: Row[];
  fields: Field<Row>[];
  /** Needed where cells hold forms, which would else stay in place as the rows move. */
  keyOf?: (row: Row) => string;
}

export function DataTable<Row>({ rows, fields, keyOf }: TableProps<Row>) {
  return (
    <Table highlightOnHover highlightOnHoverColor="var(--page)">
      <Table.Thead>
        <Table.Tr>
          {fields.map(({ title, width }) => (
            <Table.Th key={title} w={width}>
              {title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, index) => (
          <Table.Tr key={keyOf?.(row) ?? index}>
            {fields.map(({ title, cell }) => (
              <Table.Td key={title}>{cell(row)}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
