import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";

import { root } from "@/app/root";

const pages = () => import("./accounts");

export const accountRoutes = [
  createRoute({
    getParentRoute: () => root,
    path: "/settings",
    beforeLoad: () => redirect({ to: "/settings/sources" }),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/settings/sources",
    component: lazyRouteComponent(pages, "SourcesPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/settings/users",
    component: lazyRouteComponent(pages, "UsersPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/settings/tokens",
    component: lazyRouteComponent(pages, "TokensPage"),
  }),
  createRoute({
    getParentRoute: () => root,
    path: "/password",
    component: lazyRouteComponent(pages, "PasswordPage"),
  }),
] as const;
