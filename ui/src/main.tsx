import "@mantine/core/styles.css";
import "@mantine/spotlight/styles.css";
import "./app/theme.css";
import "./i18n";

import font from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import { MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { preload } from "react-dom";
import { createRoot } from "react-dom/client";

import { queryClient } from "./api/client";
import { nonce } from "./app/nonce";
import { router } from "./app/router";
import { theme } from "./app/theme";

preload(font, { as: "font", crossOrigin: "anonymous" });

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
      getStyleNonce={() => nonce}
    >
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
