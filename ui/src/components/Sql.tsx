import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { memo, useEffect, useRef, type ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { refractor } from "refractor/core";
import sql from "refractor/sql";

import classes from "./components.module.css";

refractor.register(sql);

/** Colouring a longer line or file would hold the page up. */
const MAX_COLOURED_CHARACTERS = 2000;
const MAX_COLOURED_LINES = 3000;

const Coloured = memo(function Coloured({ text }: { text: string }): ReactNode {
  if (text.length > MAX_COLOURED_CHARACTERS) return text;
  return toJsxRuntime(refractor.highlight(text, "sql"), { Fragment, jsx, jsxs });
});

export function Expression({ text }: { text: string }) {
  return (
    <code className={`${classes.code} ${classes.expression}`}>
      <Coloured text={text} />
    </code>
  );
}

interface ScriptProps {
  name: string;
  text: string;
  /** The first and last lines to light, and to scroll to. */
  from?: number;
  to?: number;
  maxHeight: number | string;
}

/** Each line is coloured alone, so SQL inside a shell's quotes is coloured as SQL. */
export function Script({ name, text, from = 0, to = from, maxHeight }: ScriptProps) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const first = box.current?.querySelector<HTMLElement>("[data-lit]");
    if (first) box.current?.scrollTo({ top: first.offsetTop - box.current.clientHeight / 3 });
  }, [text, from]);
  const lines = text.trimEnd().split(/\r?\n/);
  return (
    <div
      ref={box}
      className={`${classes.code} ${classes.script}`}
      style={{ maxHeight }}
      role="region"
      aria-label={name}
      tabIndex={0}
    >
      <div>
        {lines.map((line, index) => (
          <div
            key={index}
            data-line={index + 1}
            data-lit={(index + 1 >= from && index < to) || undefined}
          >
            {lines.length > MAX_COLOURED_LINES ? line : <Coloured text={line} />}
          </div>
        ))}
      </div>
    </div>
  );
}
