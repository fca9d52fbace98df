import { Text } from "@mantine/core";
import { structuredPatch } from "diff";
import { useMemo } from "react";

import classes from "./components.module.css";

interface Props {
  name: string;
  before: string;
  after: string;
  /** Said when they are equal. */ same: string;
}

export function TextDiff({ name, before, after, same }: Props) {
  const { hunks } = useMemo(
    () => structuredPatch(name, name, before, after),
    [name, before, after],
  );
  if (!hunks.length)
    return (
      <Text c="dimmed" p="md">
        {same}
      </Text>
    );
  return (
    <div className={`${classes.code} ${classes.diff}`}>
      {hunks.map(({ oldStart, newStart, lines }) => (
        <div key={`${oldStart} ${newStart}`}>
          <div data-sign="@">{`${name}:${newStart}`}</div>
          {lines
            .filter((line) => !line.startsWith("\\"))
            .map((line, index) => (
              <div key={index} data-sign={line[0]}>
                {line}
              </div>
            ))}
        </div>
      ))}
    </div>
  );
}
