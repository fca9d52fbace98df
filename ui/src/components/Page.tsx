import { Box, Group, Paper, Stack, Table, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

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
  children: ReactNode;
}

export function Page({ title, description, actions, children }: PageProps) {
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
      {children}
    </PageBody>
  );
}

interface SectionProps {
  title?: string;
  actions?: ReactNode;
  /** For tables and lists, which reach the border. */
  flush?: boolean;
  children: ReactNode;
}

export function Section({ title, actions, flush, children }: SectionProps) {
  return (
    <Paper component="section" withBorder style={{ overflow: "hidden" }}>
      {title && (
        <Group justify="space-between" px="md" pt="sm" pb={flush ? "xs" : 0}>
          <Title order={2} size={14}>
            {title}
          </Title>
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

export function DataTable<Row>({ rows, fields }: { rows: Row[]; fields: Field<Row>[] }) {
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
          <Table.Tr key={index}>
            {fields.map(({ title, cell }) => (
              <Table.Td key={title}>{cell(row)}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
