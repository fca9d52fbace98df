import { Splitter } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import classes from "./components.module.css";

interface Props {
  orientation: "horizontal" | "vertical";
  /** The first pane's share, in percent. */
  share: number;
  first: ReactNode;
  /** Without it, the first pane has all the room. */
  second: ReactNode;
}

/** Two panes that fill their parent, with a line between them that can be dragged. */
export function Panes({ orientation, share, first, second }: Props) {
  const { t } = useTranslation();
  const [size, setSize] = useState(share);
  return (
    <Splitter
      className={classes.panes}
      orientation={orientation}
      lineSize={1}
      handleColor="var(--line)"
      sizes={second ? [size, 100 - size] : [100]}
      onSizeChange={([size]) => setSize(Number.parseFloat(String(size)))}
      getHandleProps={() => ({ "aria-label": t("resize") })}
    >
      {[first, ...(second ? [second] : [])].map((content, index) => (
        <Splitter.Pane
          key={index}
          defaultSize={index ? 100 - share : share}
          min={6}
          className={classes.pane}
        >
          {content}
        </Splitter.Pane>
      ))}
    </Splitter>
  );
}
