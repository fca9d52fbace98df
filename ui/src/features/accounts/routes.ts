import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { root } from "@/app/root";

const pages = () => import("./accounts");

export const accountRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/users",
    component: lazyRouteComponent(pages, "UsersPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/tokens",
    component: lazyRouteComponent(pages, "TokensPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/password",
    component: lazyRouteComponent(pages, "PasswordPage"),
  }),
] as const;
