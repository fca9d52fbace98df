import { useReactFlow } from "@xyflow/react";
import type { KeyboardEvent } from "react";

import type { Spot } from "./layout/shape";
import type { Camera } from "./useCamera";
import type { Drawing } from "./useDrawing";
import { useActions } from "./useView";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The buttons of the focused box that a key presses. */
const BUTTONS: Record<string, string> = {
  "[": "upstream",
  "]": "downstream",
  c: "columns",
  Enter: "main",
};

function neighbour(
  spots: Iterable<Spot>,
  from: Spot,
  [right, down]: [number, number],
): Spot | undefined {
  const isAhead = ({ rank, y }: Spot): boolean =>
    right ? (rank - from.rank) * right > 0 : rank === from.rank && (y - from.y) * down > 0;
  return [...spots]
    .filter(isAhead)
    .sort(
      (a, b) =>
        Math.abs(a.rank - from.rank) - Math.abs(b.rank - from.rank) ||
        Math.abs(a.y - from.y) - Math.abs(b.y - from.y),
    )[0];
}

export function useKeys(
  drawing: Drawing,
  camera: Camera,
): (event: KeyboardEvent<HTMLElement>) => void {
  const flow = useReactFlow();
  const { change } = useActions();
  const commands: Record<string, () => unknown> = {
    "+": flow.zoomIn,
    "=": flow.zoomIn,
    "-": flow.zoomOut,
    f: camera.fit,
    Escape: () => change({ link: undefined, group: undefined }),
  };

  return (event) => {
    const target = event.target as HTMLElement;
    if (target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const box = target.closest<HTMLElement>("[data-box]");
    const [arrow, name, command] = [ARROWS[event.key], BUTTONS[event.key], commands[event.key]];
    // A job or a group has no buttons: it is one itself, and Enter must reach it.
    const button = name && box?.querySelector<HTMLElement>(`[data-key="${name}"]`);
    if (arrow) {
      const from = drawing.spots.get(box?.dataset.box ?? "");
      const to = from
        ? neighbour(drawing.spots.values(), from, arrow)
        : drawing.spots.get(drawing.centreBox);
      if (to) {
        event.currentTarget
          .querySelector<HTMLElement>(`[data-box="${CSS.escape(to.id)}"]`)
          ?.focus({ preventScroll: true });
        camera.reveal([to]);
      }
    } else if (button && (event.key !== "Enter" || target === box)) {
      button.click();
    } else if (command) command();
    else return;
    event.preventDefault();
  };
}
