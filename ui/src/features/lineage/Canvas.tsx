import "@xyflow/react/dist/base.css";

import { ActionIcon, Tooltip } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import {
  MiniMap,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type Node,
} from "@xyflow/react";
import { Map as MapIcon, Maximize, Minus, Plus, WandSparkles } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { layerColor } from "@/api/assets";

import { BoxNode, type BoxData } from "./BoxNode";
import classes from "./canvas.module.css";
import { known, leftOf, WIDTH } from "./layout/shape";
import { Links } from "./Links";
import { useCamera, type Camera } from "./useCamera";
import type { Drawing } from "./useDrawing";
import { useKeys } from "./useKeys";
import { useView } from "./useView";

const nodeTypes = { box: BoxNode };

/** Boxes are mounted this many to a frame, so that a large graph never holds the page up. */
const BATCH = 40;
/** From this many boxes on, the minimap is shown unasked. */
const MANY = 40;

interface Props {
  drawing: Drawing;
  onTidy: () => void;
}

export function Canvas(props: Props) {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow({ drawing, onTidy }: Props) {
  const { t } = useTranslation("lineage");
  const { link } = useView();
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  const camera = useCamera(drawing, width, height);
  const nodes = useNodes(drawing);
  const [near, setNear] = useState<string>();
  const [wantsMap, setWantsMap] = useState<boolean>();
  const hasMap = wantsMap ?? drawing.boxes.length >= MANY;
  return (
    <div
      ref={ref}
      className={classes.canvas}
      onKeyDown={useKeys(drawing, camera)}
      tabIndex={0}
      role="group"
      aria-label={t("keys")}
      data-drawn={nodes.length === drawing.boxes.length || undefined}
    >
      <ReactFlow
        nodes={nodes}
        nodeTypes={nodeTypes}
        minZoom={0.03}
        maxZoom={2}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        zoomOnDoubleClick={false}
        panActivationKeyCode={null}
        deleteKeyCode={null}
        attributionPosition="bottom-right"
        onNodeMouseEnter={(_, node) => setNear(node.id)}
        onNodeMouseLeave={() => setNear(undefined)}
        ariaLabelConfig={{ "minimap.ariaLabel": t("minimap") }}
      >
        <Links drawing={drawing} chosen={link} near={near} />
        <Controls camera={camera} onTidy={onTidy} onMap={() => setWantsMap(!hasMap)} />
        {hasMap && (
          <MiniMap<Node<BoxData>>
            pannable
            zoomable
            className={classes.minimap}
            style={{ width: 170, height: 110 }}
            nodeColor={({ data: { box } }) =>
              layerColor(box.type === "dataset" ? box.asset.layer : undefined)
            }
          />
        )}
      </ReactFlow>
    </div>
  );
}

function useNodes(drawing: Drawing): Node<BoxData>[] {
  const { expand } = useView();
  const all = useMemo(
    () =>
      drawing.boxes.map((box) => {
        const { rank, y, height } = known(drawing.spots, box.id);
        const size = { width: WIDTH, height };
        const data = {
          box,
          centre: drawing.centre,
          isCentre: box.id === drawing.centreBox,
          isTrace: drawing.isTrace,
          expand,
        };
        return {
          id: box.id,
          type: "box",
          position: { x: leftOf(rank), y },
          ...size,
          measured: size,
          handles: [],
          data,
        };
      }),
    [drawing, expand],
  );
  const [count, setCount] = useState(BATCH);
  useEffect(() => {
    if (count >= all.length) return;
    const frame = requestAnimationFrame(() => setCount(count + BATCH));
    return () => cancelAnimationFrame(frame);
  }, [count, all]);
  return useMemo(() => all.slice(0, count), [all, count]);
}

function Controls({
  camera,
  onTidy,
  onMap,
}: {
  camera: Camera;
  onTidy: () => void;
  onMap: () => void;
}) {
  const { t } = useTranslation("lineage");
  const flow = useReactFlow();
  const controls = [
    { label: t("zoomIn"), icon: Plus, act: () => void flow.zoomIn({ duration: 150 }) },
    { label: t("zoomOut"), icon: Minus, act: () => void flow.zoomOut({ duration: 150 }) },
    { label: t("fit"), icon: Maximize, act: camera.fit },
    { label: t("tidy"), icon: WandSparkles, act: onTidy },
    { label: t("minimap"), icon: MapIcon, act: onMap },
  ];
  return (
    <Panel position="bottom-left">
      <ActionIcon.Group>
        {controls.map(({ label, icon: Icon, act }) => (
          <Tooltip key={label} label={label}>
            <ActionIcon variant="default" aria-label={label} onClick={act}>
              <Icon size={15} />
            </ActionIcon>
          </Tooltip>
        ))}
      </ActionIcon.Group>
    </Panel>
  );
}
