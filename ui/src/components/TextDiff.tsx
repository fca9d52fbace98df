import { Text } from "@mantine/core";
import { structuredPatch } from "diff";
import { useMemo } from "react";

import classes from "./components.module.css";

/** Finding the shortest difference is quadratic, so after a second all counts as replaced. */
function hunksOf(before: string, after: string) {
  const signed = (sign: string, text: string) => text.split("\n").map((line) => sign + line);
  return (
    structuredPatch("", "", before, after, "", "", { timeout: 1000 })?.hunks ?? [
      { oldStart: 1, newStart: 1, lines: [...signed("-", before), ...signed("+", after)] },
    ]
  );
}

interface Props {
  name: string;
  before: string;
  after: string;
  /** Said when they are equal. */ same: string;
}

export function TextDiff({ name, before, after, same }: Props) {
  const hunks = useMemo(() => hunksOf(before, after), [before, after]);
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
