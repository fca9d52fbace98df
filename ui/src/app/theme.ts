import { createTheme } from "@mantine/core";

/** Colours and fonts are in theme.css, so that no style element is written at run time. */
export const theme = createTheme({
  primaryShade: 6,
  respectReducedMotion: true,
  components: {
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600 } },
    Modal: { defaultProps: { lockScroll: false, centered: true } },
    Paper: { defaultProps: { radius: "md" } },
    Table: { defaultProps: { verticalSpacing: 8, horizontalSpacing: "md" } },
    Tooltip: { defaultProps: { openDelay: 300, fz: "xs" } },
  },
});
