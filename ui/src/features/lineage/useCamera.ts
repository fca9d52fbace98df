import { useReactFlow, type Viewport } from "@xyflow/react";
import { useEffect, useRef } from "react";

import { known, leftOf, WIDTH, type Spot } from "./layout/shape";
import type { Drawing } from "./useDrawing";

const MARGIN = 16;
/** The controls lie over the bottom of the canvas. */
const CONTROLS = 30;
/** Below this, names can't be read. */
const READABLE_ZOOM = 0.6;
/** A picture that nearly fits is better seen whole. */
const SLACK = 0.75;

export interface Camera {
  fit: () => void;
  /** Pans as little as brings these boxes into view. */
  reveal: (spots: Spot[]) => void;
}

/** Frames each new picture, and follows it as it grows. */
export function useCamera(drawing: Drawing, width: number, height: number): Camera {
  const flow = useReactFlow();
  const seen = useRef<Drawing>(undefined);

  function framing(minZoom: number): Viewport {
    const { bounds } = drawing;
    const fitting = Math.min(
      1,
      (width - 2 * MARGIN) / bounds.width,
      (height - 2 * MARGIN - CONTROLS) / bounds.height,
    );
    const zoom = fitting >= minZoom * SLACK ? fitting : minZoom;
    const centre = known(drawing.spots, drawing.centreBox);
    // What does not fit is shown around the centre, without running past its own ends.
    const offset = (room: number, start: number, length: number, focus: number): number =>
      length * zoom <= room - MARGIN
        ? room / 2 - (start + length / 2) * zoom
        : Math.min(
            MARGIN - start * zoom,
            Math.max(room - MARGIN - (start + length) * zoom, room / 2 - focus * zoom),
          );
    return {
      zoom,
      x: offset(width, bounds.x, bounds.width, leftOf(centre.rank) + WIDTH / 2),
      y: offset(height - CONTROLS, bounds.y, bounds.height, centre.y + centre.height / 2),
    };
  }

  function reveal(spots: Spot[]): void {
    const { x, y, zoom } = flow.getViewport();
    const shift = (room: number, at: number, ends: number[]): number => {
      const [start, end] = [
        at + Math.min(...ends) * zoom - 2 * MARGIN,
        at + Math.max(...ends) * zoom + 2 * MARGIN,
      ];
      return at + Math.max(-start, Math.min(0, room - end));
    };
    if (!spots.length) return;
    const xs = spots.flatMap(({ rank }) => [leftOf(rank), leftOf(rank) + WIDTH]);
    const ys = spots.flatMap((spot) => [spot.y, spot.y + spot.height]);
    void flow.setViewport(
      { zoom, x: shift(width, x, xs), y: shift(height, y, ys) },
      { duration: 250, interpolate: "linear" },
    );
  }

  useEffect(() => {
    const old = seen.current;
    if (!width || !flow.viewportInitialized || old === drawing) return;
    seen.current = drawing;
    if (old?.picture !== drawing.picture || !drawing.isExtension)
      void flow.setViewport(framing(READABLE_ZOOM));
    else
      reveal(
        [...drawing.spots.values()].filter(
          (spot) => spot.height > (old.spots.get(spot.id)?.height ?? 0),
        ),
      );
  });

  return {
    fit: () => void flow.setViewport(framing(0), { duration: 200, interpolate: "linear" }),
    reveal,
  };
}
