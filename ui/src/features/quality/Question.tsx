import { Button } from "@mantine/core";
import type { ReactNode } from "react";

import { Section } from "@/components/Page";

import classes from "./quality.module.css";

interface Props {
  label: string;
  /** `value` reads an input by its name, and gives nothing for an empty one. */
  ask: (value: (name: string) => string | undefined) => void;
  children: ReactNode;
}

/** A row of inputs whose answer is shown below it. */
export function Question({ label, ask, children }: Props) {
  return (
    <Section>
      <form
        className={classes.question}
        onSubmit={(event) => {
          event.preventDefault();
          const data = new FormData(event.currentTarget);
          ask((name) => String(data.get(name) ?? "").trim() || undefined);
        }}
      >
        {children}
        <Button type="submit">{label}</Button>
      </form>
    </Section>
  );
}
