import { useState } from "react";

import { Loading } from "@/components/states";

import { Canvas } from "./Canvas";
import type { Scene } from "./scene";
import { useDrawing } from "./useDrawing";

/** Draws a scene that is made whole each time. While its boxes are the same, they stay put. */
export function SceneCanvas({ scene }: { scene: Scene }) {
  const [tidied, setTidied] = useState(0);
  const shape = scene.links.map(({ id }) => id).concat(scene.boxes.map(({ id }) => id));
  const drawing = useDrawing(scene, [tidied, ...shape].join());
  return drawing ? <Canvas drawing={drawing} onTidy={() => setTidied(tidied + 1)} /> : <Loading />;
}
