import { Alert, Button, EmptyState, Skeleton, Stack } from "@mantine/core";
import { CircleAlert, Lock, SearchX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { ApiError } from "@/api/client";

import { Sentence } from "./Sentence";

export function Loading() {
  const { t } = useTranslation();
  return (
    <Stack p="lg" gap="sm" role="status" aria-label={t("loading")}>
      {["35%", "90%", "75%", "85%"].map((width) => (
        <Skeleton key={width} height={16} width={width} />
      ))}
    </Stack>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do about it. */
  hint?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon = SearchX, title, hint, children }: EmptyProps) {
  return (
    <EmptyState
      py={48}
      px="md"
      size="sm"
      withIndicatorBackground
      icon={<Icon strokeWidth={1.4} />}
      title={title}
      description={hint}
    >
      {children && <EmptyState.Actions>{children}</EmptyState.Actions>}
    </EmptyState>
  );
}

export function NoSuchPage() {
  const { t } = useTranslation();
  return <Empty title={t("error.notFound")} hint={t("error.noPage")} />;
}

export function Failure({ error, retry }: { error: unknown; retry?: () => void }) {
  const { t } = useTranslation();
  if (error instanceof ApiError && error.status === 403) {
    return <Empty icon={Lock} title={t("error.forbidden")} hint={t("error.askAdmin")} />;
  }
  if (error instanceof ApiError && error.status === 404) {
    const hint = (
      <>
        <Sentence text={error.message} />
        <br />
        {t("error.gone")}
      </>
    );
    return <Empty title={t("error.notFound")} hint={hint} />;
  }
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title={t("error.failed")} hint={<Reason error={error} />}>
        {retry && (
          <Button variant="default" onClick={retry}>
            {t("retry")}
          </Button>
        )}
      </Empty>
    </div>
  );
}

/** Why a form was refused. */
export function Refusal({ error }: { error: Error | null }) {
  return (
    error && (
      <Alert color="red" p="xs" icon={<CircleAlert size={16} />}>
        <Reason error={error} />
      </Alert>
    )
  );
}

function Reason({ error }: { error: unknown }) {
  const { t } = useTranslation();
  // fetch fails with a TypeError when there is no reply.
  if (error instanceof TypeError) return t("error.unreachable");
  return <Sentence text={error instanceof Error ? error.message : String(error)} />;
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A query's data, or its loading or error state. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  const { data, error } = query;
  const isRefused = error instanceof ApiError && error.status < 500;
  if (error && (isRefused || data === undefined))
    return <Failure error={error} retry={() => void query.refetch()} />;
  if (data === undefined) return <Loading />;
  // An outage leaves the page in place, with what has been typed into it.
  return (
    <>
      <Refusal error={error} />
      {children(data)}
    </>
  );
}

interface Paged {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function LoadMore({ query }: { query: Paged }) {
  const { t } = useTranslation();
  return (
    query.hasNextPage && (
      <Button
        variant="subtle"
        fullWidth
        radius={0}
        loading={query.isFetchingNextPage}
        onClick={() => void query.fetchNextPage()}
      >
        {t("loadMore")}
      </Button>
    )
  );
}
