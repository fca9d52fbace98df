import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { flag, oneOf, params, text, whole } from "@/app/params";
import { root } from "@/app/root";

import { en } from "./messages";

const pages = () => import("./review");
const keyOf = <Messages extends object>(messages: Messages) =>
  oneOf(...(Object.keys(messages) as (keyof Messages & string)[]));

export const reviewRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/jobs/worklist",
    validateSearch: params({
      owner: text,
      unowned: flag,
      category: keyOf(en.category),
      rule: keyOf(en.rule),
    }),
    component: lazyRouteComponent(pages, "WorklistPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/jobs/unused",
    validateSearch: params({ days: whole, layer: text }),
    component: lazyRouteComponent(pages, "UnusedPage"),
  }),
] as const;
